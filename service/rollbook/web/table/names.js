import { h } from "../shared/dom.js";

/** A name on one line. If it is cut short, a copy's number stays in sight. @param {string} name */
export function clipped(name) {
  const [, stem, number] = /^(.*?)( \d+)?$/s.exec(name) ?? [];
  return h("span", { class: "clipped", title: name }, h("span", {}, stem), number && h("span", {}, number));
}
