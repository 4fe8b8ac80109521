// Builds the page from its data, and connects the controls.

import { Camera, gridLayout, layeredLayout } from "./camera.js";
import { Clock } from "./clock.js";
import { Space } from "./data.js";
import { find } from "./dom.js";
import { followGestures } from "./gestures.js";
import { Hand } from "./hand.js";
import { showCosts, showSelected } from "./inspector.js";
import { cycle, followKeys } from "./keys.js";
import { showHeading, showLegend } from "./legend.js";
import { farthest, readPalette } from "./palette.js";
import { Panel } from "./panel.js";
import { Replay } from "./replay.js";
import { Scene } from "./scene.js";
/** @import { Colouring } from "./palette.js" */

const ZOOM_STEP = 1.6;
const PAN_STEP = 60;
const MOST_PANELS_ABREAST = 4;

const space = new Space(JSON.parse(find("#data").textContent ?? ""));
const replays = space.payload.runs.map((run) => new Replay(run, space.size));
const panels = replays.map((replay) => new Panel(replay));
const layouts = { layers: layeredLayout(space), grid: gridLayout(space) };
const camera = new Camera(layouts.layers);
const hand = new Hand(space);
const scene = new Scene(space, camera, hand, readPalette());
const clock = new Clock(Math.max(...replays.map((replay) => replay.end)), showStep);

/** @type {Set<Panel>} The panels to paint in the next frame. */
const stale = new Set();
let hasMoved = true;
let shownStep = -1;

function repaint(which = panels) {
  if (stale.size === 0 && which.length > 0) {
    requestAnimationFrame(() => {
      if (hasMoved) scene.project();
      hasMoved = false;
      stale.forEach((panel) => panel.paint(scene));
      stale.clear();
    });
  }
  which.forEach((panel) => stale.add(panel));
}

/** @param {() => void} [change] */
function moveCamera(change) {
  change?.();
  hasMoved = true;
  find("#panels").classList.toggle("zoomed", camera.zoom > 1);
  repaint();
}

function showStep() {
  if (clock.step === shownStep) return;
  const changed = panels.filter(({ replay }) => Math.min(clock.step, shownStep) < replay.end);
  shownStep = clock.step;
  changed.forEach((panel) => {
    panel.replay.seek(clock.step);
    panel.write(space);
  });
  showCosts(hand.state, replays);
  repaint(changed);
}

/** @param {() => void} [change] */
function moveHand(change) {
  change?.();
  showSelected(hand, scene.palette, (move) => moveHand(() => hand.make(move)));
  showCosts(hand.state, replays);
  moveCamera(() => change && camera.reveal(hand.state));
}

/** @param {boolean} isDark */
function setTheme(isDark) {
  document.documentElement.dataset.theme = isDark ? "dark" : "light";
  scene.palette = readPalette();
  showLegend(scene, replays);
  moveHand();
}

/** @param {Event} event */
const chosen = (event) => /** @type {HTMLInputElement} */ (event.target).value;

find("#colouring").addEventListener("change", (event) => {
  scene.colouring = /** @type {Colouring} */ (chosen(event));
  scene.farthest = farthest(scene.colouring, space);
  showLegend(scene, replays);
  repaint();
});
find("#layout").hidden = !layouts.grid;
find("#layout").addEventListener("change", (event) => {
  camera.layout = (chosen(event) === "grid" && layouts.grid) || layouts.layers;
  moveCamera(() => camera.fit());
});

const clicks = {
  "#zoom-in": () => moveCamera(() => camera.zoomOn(ZOOM_STEP, hand.state)),
  "#zoom-out": () => moveCamera(() => camera.zoomOn(1 / ZOOM_STEP, hand.state)),
  "#fit": () => moveCamera(() => camera.fit()),
  "#theme": () => setTheme(document.documentElement.dataset.theme !== "dark"),
  "#undo": () => moveHand(() => hand.undo()),
  "#hint": () => moveHand(() => (hand.showsHint = true)),
  "#restart": () =>
    moveHand(() => hand.select(hand.origin < space.payload.starts ? hand.origin : 0)),
};
Object.entries(clicks).forEach(([button, act]) => find(button).addEventListener("click", act));

followKeys({
  c: () => cycle("#colouring"),
  l: () => cycle("#layout"),
  s: () => moveHand(() => hand.select(replays.find((r) => r.current >= 0)?.current ?? hand.state)),
  "[": () => clock.changeSpeed(-1),
  "]": () => clock.changeSpeed(1),
  "Shift+ArrowLeft": () => moveCamera(() => camera.pan(PAN_STEP, 0)),
  "Shift+ArrowRight": () => moveCamera(() => camera.pan(-PAN_STEP, 0)),
  "Shift+ArrowUp": () => moveCamera(() => camera.pan(0, PAN_STEP)),
  "Shift+ArrowDown": () => moveCamera(() => camera.pan(0, -PAN_STEP)),
});

for (const { canvas } of panels) {
  followGestures(canvas, camera, {
    moved: moveCamera,
    tapped: (x, y) => {
      const id = scene.stateAt(x, y);
      if (id < 0) return;
      moveHand(() => hand.select(id));
      // On a phone it lies below all the panels.
      find("aside").scrollIntoView({ block: "nearest" });
    },
  });
}

const panelRows = Math.ceil(panels.length / MOST_PANELS_ABREAST);
find("#panels").style.setProperty("--columns", String(Math.ceil(panels.length / panelRows)));
new ResizeObserver(([{ contentRect }]) => {
  const rem = parseFloat(getComputedStyle(document.documentElement).fontSize);
  camera.size = { width: contentRect.width, height: contentRect.height, rem };
  moveHand();
}).observe(panels[0].canvas);

const prefersDark = matchMedia("(prefers-color-scheme: dark)");
prefersDark.addEventListener("change", () => setTheme(prefersDark.matches));
showHeading(space);
setTheme(prefersDark.matches);
clock.jump(0);
