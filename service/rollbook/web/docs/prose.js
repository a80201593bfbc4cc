/** The little Markdown that the contract's descriptions use: paragraphs, code and relative links. */

import { h } from "../shared/dom.js";

/** @param {string} [text] */
export function paragraphs(text = "") {
  return text.split("\n\n").map((paragraph) => paragraph && h("p", {}, inline(paragraph)));
}

/** @param {string} [text] @returns {Child[]} */
export function inline(text = "") {
  return text.split(/(`[^`]+`|\[[^\]]+\]\([\w.]+\))/).map((piece, index) => {
    if (index % 2 === 0) return piece;
    const [, label, href] = /^\[(.*)\]\((.*)\)$/s.exec(piece) ?? [];
    return href ? h("a", { href }, label) : h("code", {}, piece.slice(1, -1));
  });
}

/** @param {unknown} value */
export function asJson(value) {
  return JSON.stringify(value, null, 2);
}
