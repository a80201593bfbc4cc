/** A character's name, drawn so that a long one loses its middle and copies stay apart. */

import { h } from "./dom.js";

/** What tells one copy from another: the 3 of "Skeleton 3", the B of "Guard B", or a Roman numeral. */
const COPY_MARK = /\s+(?:#?\d{1,4}|\p{Lu}|[IVX]{2,4})$/u;

/** The name without its copy's mark, and that mark with the space before it. @param {string} name */
export function partsOf(name) {
  const copy = COPY_MARK.exec(name)?.[0] ?? "";
  return { stem: name.slice(0, name.length - copy.length), copy };
}

/** It is one line, unless a style sheet lets the `.stem` wrap. @param {string} name */
export function nameTag(name) {
  const { stem, copy } = partsOf(name);
  return h(
    "span",
    { class: "name", title: name },
    h("span", { class: "stem" }, stem),
    copy && h("span", { class: "copy" }, copy),
  );
}
