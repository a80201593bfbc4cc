/** A character's picture, which comes from another host and so may be slow, or never come. */

import { h } from "./dom.js";

/** Milliseconds before a picture that failed is asked for again. */
const RETRY = 60_000;

/** Pages redraw often, and this keeps what each address came to. @type {Map<string, "loaded" | "failed">} */
const fates = new Map();

/** An image that is unseen until it has loaded, or nothing if it failed lately. @param {string} address */
export function portrait(address) {
  return (
    fates.get(address) !== "failed" &&
    h("img", {
      "data-key": address,
      "data-loaded": fates.get(address) === "loaded",
      alt: "",
      referrerpolicy: "no-referrer",
      // A redraw builds images that never enter the page, and those must fetch nothing.
      loading: "lazy",
      src: address,
      onload: (/** @type {{target: Element}} */ { target }) => {
        fates.set(address, "loaded");
        target.toggleAttribute("data-loaded", true);
      },
      onerror: (/** @type {{target: Element}} */ { target }) => {
        fates.set(address, "failed");
        target.remove();
        setTimeout(() => fates.delete(address), RETRY);
      },
    })
  );
}
