// The selected state, and the moves that were made by hand to reach it.

/** @import { Move, Space } from "page/data.js" */

export class Selection {
  /** @param {Space} space */
  constructor(space) {
    this.space = space;
    this.origin = 0;
    /** @type {Move[]} */
    this.made = [];
    this.showsHint = false;
  }

  get state() {
    return this.made.at(-1)?.to ?? this.origin;
  }

  get trail() {
    return [this.origin, ...this.made.map((move) => move.to)];
  }

  get cost() {
    return this.made.reduce((sum, move) => sum + move.cost, 0n);
  }

  /** @param {number} id */
  select(id) {
    this.origin = id;
    this.made = [];
    this.showsHint = false;
  }

  /** @param {Move} move */
  make(move) {
    this.made.push(move);
    this.showsHint = false;
  }

  undo() {
    this.made.pop();
    this.showsHint = false;
  }

  /** The index of a move that begins a cheapest path to a goal, or -1. */
  bestMove() {
    const { space, state } = this;
    if (space.isGoal[state] || space.distance(state) === null) return -1;
    /** @type {(from: number, move: Move) => boolean} */
    const isBest = (from, { to, cost }) => {
      const rest = space.distance(to);
      return rest !== null && rest + cost === space.distance(from);
    };
    // Zero-cost moves may form cycles, so search breadth-first along the optimal ones until a move
    // has a cost or reaches a goal. The map holds the first move of the path to each state.
    const firstMoves = new Map([[state, -1]]);
    for (const [from, first] of firstMoves) {
      for (const [index, move] of (space.moves(from) ?? []).entries()) {
        if (!isBest(from, move) || firstMoves.has(move.to)) continue;
        const opening = first < 0 ? index : first;
        if (move.cost > 0n || space.isGoal[move.to]) return opening;
        firstMoves.set(move.to, opening);
      }
    }
    return -1;
  }
}
