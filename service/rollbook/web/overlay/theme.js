/** What follows from the streamer's colours, so that a theme of one or two variables stays readable. */

import { contrast, inkOn, isLight } from "../shared/colours.js";

/** The variables that have text on them. Each gets an `--on-` variable for that text. */
const BACKGROUNDS = ["accent", "healthy", "danger", "die"];
/** WCAG's least contrast for ordinary text. */
const READABLE = 4.5;

const root = document.documentElement;
const canvas = /** @type {CanvasRenderingContext2D} */ (
  document.createElement("canvas").getContext("2d", { willReadFrequently: true })
);

/** A light panel takes the light palette, and text on a colour takes `--ink` only if that can be read. */
export function matchTheme() {
  const panel = colourOf("panel");
  // What shows through a faint panel is the stream, whose colour nobody knows.
  root.toggleAttribute("data-light", panel[3] > 127 && isLight(panel));
  for (const name of BACKGROUNDS) {
    const background = colourOf(name);
    const readable = contrast(background, colourOf("ink")) >= READABLE;
    root.style.setProperty(`--on-${name}`, readable ? "var(--ink)" : inkOn(background));
  }
}

/** A variable's red, green, blue and alpha. A canvas reads every way of writing a colour. @param {string} name */
function colourOf(name) {
  canvas.clearRect(0, 0, 1, 1);
  // What is no colour, such as a gradient, leaves this one in place.
  canvas.fillStyle = "#000";
  canvas.fillStyle = getComputedStyle(root).getPropertyValue(`--${name}`).trim();
  canvas.fillRect(0, 0, 1, 1);
  return [...canvas.getImageData(0, 0, 1, 1).data];
}
