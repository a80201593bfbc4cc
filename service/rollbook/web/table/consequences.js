/** What a revision would do, from its preview: to each character, and to each later action. */

import { h } from "../shared/dom.js";
import { differences } from "./differences.js";

const MOST_CONFLICTS = 8;

/** @param {State} state @param {Fields} preview */
export function consequences(state, preview) {
  const { revised, revised_count, conflicts, needs_roll } = preview;
  const retold = revised.flatMap(retelling);
  const clashes = conflicts
    .slice(0, MOST_CONFLICTS)
    .map((/** @type {Fields} */ { seq, detail }) =>
      h("li", { class: "fault" }, h("b", {}, `#${seq}`), " ", detail),
    );
  const fates = Object.entries(preview.characters).flatMap(([id, outlook]) =>
    fate(outlook, state.characters[id], preview.changes.characters[id]),
  );
  return [
    part("Characters", fates, 0),
    part("Conflicts", clashes, conflicts.length - clashes.length),
    part("Actions", retold, revised_count - revised.length),
    !fates.length && !retold.length && !needs_roll && h("p", {}, "No outcome changes."),
  ];
}

/** @param {string} title @param {Child[]} items @param {number} more */
function part(title, items, more) {
  const rest = more > 0 && h("li", { class: "muted" }, `And ${more} more.`);
  return (
    items.length > 0 && [h("h3", { class: "eyebrow" }, title), h("ul", { class: "changes" }, items, rest)]
  );
}

/** @param {Fields} outlook @param {Character | undefined} before @param {Character | null | undefined} after */
function fate({ name, uncertain }, before, after) {
  const changed = after === undefined ? [] : differences(before, after);
  if (!changed.length && !uncertain) return [];
  const [bar] = before?.bars ?? [];
  const figures = changed.join(", ") || (bar ? `${bar.name} ${bar.value} → ${bar.value}` : "no change");
  const mark = uncertain && h("span", { class: "caution" }, " (on middling dice)");
  return h("li", {}, h("b", {}, name), " ", figures, mark);
}

/** The dice are told only if nothing else differs. @param {Fields} difference */
function retelling({ before, after }) {
  const [old, now] = before.prose === after.prose ? [before.text, after.text] : [before.prose, after.prose];
  if (old === now) return [];
  const told = after.standing || !now ? now : `Its turn passes. ${now}`;
  return h("li", {}, h("b", {}, `#${before.seq}`), old && h("del", {}, old), told && h("ins", {}, told));
}
