// Turns the pointer's drags, pinches, scrolls and taps on a panel into pans, zooms and selections.

/** @import { Camera } from "page/camera.js" */

/** A press that moves fewer pixels than this is a tap. */
const MAX_TAP_DISTANCE = 5;

/**
 * @param {HTMLElement} canvas
 * @param {Camera} camera
 * @param {{moved: () => void, tapped: (x: number, y: number) => void}} listener
 */
export function bindGestures(canvas, camera, { moved, tapped }) {
  /** @type {Map<number, {x: number, y: number}>} */
  const pointers = new Map();
  let travelled = 0;

  canvas.addEventListener("pointerdown", (event) => {
    if (event.button !== 0) return;
    canvas.setPointerCapture(event.pointerId);
    travelled = pointers.size > 0 ? Infinity : 0;
    pointers.set(event.pointerId, { x: event.offsetX, y: event.offsetY });
  });
  canvas.addEventListener("pointermove", (event) => {
    const from = pointers.get(event.pointerId);
    if (!from) return;
    const to = { x: event.offsetX, y: event.offsetY };
    const other = [...pointers.values()].find((point) => point !== from);
    pointers.set(event.pointerId, to);
    travelled += Math.hypot(to.x - from.x, to.y - from.y);
    if (other) {
      const [before, after] = [from, to].map(({ x, y }) => Math.hypot(x - other.x, y - other.y));
      camera.zoomBy((after + 1) / (before + 1), (to.x + other.x) / 2, (to.y + other.y) / 2);
    }
    camera.pan((to.x - from.x) / pointers.size, (to.y - from.y) / pointers.size);
    moved();
  });
  canvas.addEventListener("pointerup", (event) => {
    if (pointers.delete(event.pointerId) && travelled < MAX_TAP_DISTANCE) {
      tapped(event.offsetX, event.offsetY);
    }
  });
  canvas.addEventListener("pointercancel", (event) => pointers.delete(event.pointerId));
  canvas.addEventListener("wheel", (event) => {
    const pageScrolls = document.documentElement.scrollHeight > innerHeight;
    if (pageScrolls && camera.zoom === 1 && !event.ctrlKey) return;
    event.preventDefault();
    // A touchpad reports a pinch as a slow scroll with Ctrl.
    const rate = event.deltaMode > 0 ? 0.06 : event.ctrlKey ? 0.01 : 0.002;
    camera.zoomBy(Math.exp(-event.deltaY * rate), event.offsetX, event.offsetY);
    moved();
  });
}
