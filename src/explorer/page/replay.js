// Winds one recorded search to any of its steps. Nothing is searched here.

import { prefixSums, unpack } from "page/data.js";
/** @import { PackedRun } from "page/data.js" */

export const UNSEEN = 0;
export const EXPANDED = 1;
export const FRONTIER = 2;
/** Met by a deepening search, which left it untried. */
export const DROPPED = 3;

export class Replay {
  /**
   * @param {PackedRun} run
   * @param {number} size The states of the page.
   */
  constructor(run, size) {
    const { events } = run;
    this.run = run;
    this.route = unpack(run.route);
    this.expansions = unpack(run.expanded);
    this.generatedBy = prefixSums(unpack(events.generated));
    this.firstChange = prefixSums(unpack(events.changes));
    this.changes = {
      state: unpack(events.state),
      parent: unpack(events.parent),
      depth: unpack(events.depth),
      g: unpack(events.g),
      flags: unpack(events.flags),
    };
    this.maxDepth = this.changes.depth.reduce((a, b) => Math.max(a, b), 0);
    const isExpanded = new Uint8Array(size);
    this.expansions.forEach((id) => (isExpanded[id] = 1));
    const { state, flags } = this.changes;
    this.dropsStates = state.some((id, change) => !isExpanded[id] && !(flags[change] & 1));
    /** For each state, the change that last touched it, or -1. */
    this.latest = new Int32Array(size);
    /** For each state, the step that last expanded it, or 0. */
    this.order = new Int32Array(size);
    this.counters = { expanded: 0, generated: 0, distinct: 0, frontier: 0, peak: 0 };
    this.isFinished = false;
    this.rewind();
  }

  /** The step that shows the verdict: one after the last expansion. */
  get end() {
    return this.expansions.length + 1;
  }

  /** The state that has just been expanded, or -1. */
  get current() {
    const { expanded } = this.counters;
    return this.isFinished || expanded === 0 ? -1 : this.expansions[expanded - 1];
  }

  /** @param {number} step */
  seek(step) {
    const wanted = Math.min(step, this.expansions.length);
    if (wanted < this.counters.expanded) this.rewind();
    const { counters } = this;
    while (counters.expanded < wanted) {
      this.order[this.expansions[counters.expanded]] = ++counters.expanded;
      this.apply(counters.expanded);
    }
    counters.generated = this.generatedBy[wanted];
    this.isFinished = step >= this.end;
  }

  rewind() {
    this.latest.fill(-1);
    this.order.fill(0);
    this.counters = { expanded: 0, generated: 0, distinct: 0, frontier: 0, peak: 0 };
    this.apply(0);
  }

  /** @param {number} step */
  apply(step) {
    const { counters, changes, latest } = this;
    for (let change = this.firstChange[step]; change < this.firstChange[step + 1]; change++) {
      const id = changes.state[change];
      if (latest[id] < 0) counters.distinct++;
      else counters.frontier -= changes.flags[latest[id]] & 1;
      counters.frontier += changes.flags[change] & 1;
      latest[id] = change;
    }
    counters.peak = Math.max(counters.peak, counters.frontier);
  }

  /** @param {number} id */
  status(id) {
    const change = this.latest[id];
    if (change < 0) return UNSEEN;
    if (this.changes.flags[change] & 1) return FRONTIER;
    return this.order[id] > 0 ? EXPANDED : DROPPED;
  }

  /**
   * A root, and a state that has not been met, is its own parent.
   * @param {number} id
   */
  parent(id) {
    return this.latest[id] < 0 ? id : this.changes.parent[this.latest[id]];
  }

  /** @param {number} id A state that has been met. */
  depth(id) {
    return this.changes.depth[this.latest[id]];
  }

  /**
   * Whether the state was met by the half of a search that runs from the goals.
   * @param {number} id
   */
  isBackward(id) {
    return this.latest[id] >= 0 && (this.changes.flags[this.latest[id]] & 2) > 0;
  }

  /** @param {number} id */
  g(id) {
    const change = this.latest[id];
    return change < 0 ? null : BigInt(this.run.events.costs[this.changes.g[change]]);
  }

  /**
   * The last states, at most `most`, of the search's way to the current state.
   * @param {number} most
   */
  pathToCurrent(most) {
    const way = [];
    for (let id = this.current; id >= 0 && way.length < most; id = this.parent(id)) {
      way.push(id);
      if (this.parent(id) === id) break;
    }
    return way.reverse();
  }
}
