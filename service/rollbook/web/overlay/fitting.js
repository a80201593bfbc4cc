/** Fitting a widget to its room by measuring it, since names, fonts and the scale are all the user's. */

import { h, patch } from "../shared/dom.js";

/**
 * Draw the first of these drafts that fits in the section, or else the last. They go from the fullest to the barest.
 * @param {HTMLElement} section @param {(() => Child)[]} drafts
 * @param {(part: HTMLElement) => boolean} [isWhole] Whether a part has room for what it holds.
 */
export function fit(section, drafts, isWhole = () => true) {
  for (const draft of drafts) {
    patch(section, draft());
    const parts = /** @type {HTMLElement[]} */ ([...section.children]);
    if (parts.every((part) => fits(part, section) && isWhole(part))) return;
  }
}

/** Offsets, unlike client rectangles, leave out what an animation moves. @param {HTMLElement} part @param {HTMLElement} room */
function fits({ offsetTop, offsetLeft, offsetHeight, offsetWidth }, { clientHeight, clientWidth }) {
  // Each of these is rounded to a whole pixel.
  const inside = offsetTop + offsetHeight <= clientHeight + 1 && offsetLeft + offsetWidth <= clientWidth + 1;
  return inside && offsetTop >= 0 && offsetLeft >= 0;
}

/** The whole numbers from `most` down to `least`. @param {number} most @param {number} least */
export function countdown(most, least) {
  return Array.from({ length: most - least + 1 }, (_, index) => most - index);
}

/** The count of what was left out, if anything was. @param {number} count @param {string} [noun] */
export function more(count, noun = "") {
  return count > 0 && h("span", { class: "more" }, `+${count} more ${noun}`.trim());
}
