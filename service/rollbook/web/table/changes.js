/** For the GM: each change to one character, with its cause and its author. */

import { dialog } from "../shared/dialogs.js";
import { button, h, labelled, patch, select } from "../shared/dom.js";
import { titleOf, wordsFor } from "../shared/words.js";
import { coalesced } from "./pacing.js";

const PAGE_LENGTH = 50;
const RECENT_ACTIONS = 200;

/** @param {Table} table @param {Character} character */
export async function showChanges({ session, state }, { id, name }) {
  const starts = startsIn(state);
  const since = select(starts);
  const list = h("div", { class: "stack" });
  let after = Number(since.value);
  /** @param {number} seq */
  const turnTo = (seq) => {
    after = seq;
    return draw();
  };
  const draw = coalesced(async () => {
    const query = { after, limit: PAGE_LENGTH };
    const { changes, next } = await session.get(`/characters/${encodeURIComponent(id)}/changes`, query);
    patch(
      list,
      changes.length
        ? h("ol", { class: "changes ledger", tabindex: 0, "data-key": query.after }, changes.map(line))
        : h("p", { class: "muted" }, "Nothing has changed."),
      next !== null && button("Later changes", () => turnTo(next)),
    );
  });
  since.onchange = () => turnTo(Number(since.value));
  await draw();
  await dialog(`Changes to ${name}`, () => [starts.length > 1 && labelled("In", since), list]);
}

/** The seq after which each stretch begins. @param {State} state */
function startsIn({ seq, encounter }) {
  /** @type {[string, string][]} */
  const starts = [["0", "The whole session"]];
  if (seq > RECENT_ACTIONS) starts.unshift([`${seq - RECENT_ACTIONS}`, `The last ${RECENT_ACTIONS} actions`]);
  if (encounter) starts.unshift([`${encounter.id - 1}`, "This encounter"]);
  return starts;
}

/** @param {Fields} change */
function line({ seq, author, cause, before, after }) {
  const fields = before && after ? differing(before, after) : [];
  return h(
    "li",
    {},
    fields.map((field) => h("div", {}, field)),
    h("small", { class: "prose" }, h("b", {}, `#${seq} ${author.name}`), " ", cause),
  );
}

/** Such as "HP 65 → 52". Of a group of fields, only those that differ.
 * @param {Fields} before @param {Fields} after @returns {string[]} */
function differing(before, after) {
  /** @param {unknown} value */
  const said = (value) => (value === 0 ? "0" : value === true ? "yes" : wordsFor(value) || "none");
  return Object.keys({ ...before, ...after }).flatMap((field) => {
    const [old, now] = [before[field], after[field]];
    if (JSON.stringify(old) === JSON.stringify(now)) return [];
    return [old, now].every((value) => value?.constructor === Object)
      ? differing(old, now).map((part) => `${titleOf(field)}: ${part}`)
      : `${titleOf(field)} ${said(old)} → ${said(now)}`;
  });
}
