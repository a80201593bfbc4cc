/** For the GM: each change to one character, with its cause and its author. */

import { dialog } from "../shared/dialogs.js";
import { button, h, labelled, patch, select } from "../shared/dom.js";
import { titleOf } from "../shared/words.js";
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

/** Such as "HP 65 → 52". Of a group of fields, or a list of named things, only the parts that differ.
 * @param {Fields} before @param {Fields} after @returns {string[]} */
function differing(before, after) {
  return Object.keys({ ...before, ...after }).flatMap((field) => {
    const [old, now] = [before[field], after[field]];
    if (JSON.stringify(old) === JSON.stringify(now)) return [];
    const [were, are] = [partsOf(old), partsOf(now)];
    // Once something has joined or left a list, its names tell more than its parts.
    return were && are && (!Array.isArray(old) || said(old) === said(now))
      ? differing(were, are).map((part) => `${titleOf(field)}: ${part}`)
      : `${titleOf(field)} ${said(old)} → ${said(now)}`;
  });
}

/** @param {any} value @returns {Fields | undefined} */
function partsOf(value) {
  if (!Array.isArray(value)) return value?.constructor === Object ? value : undefined;
  return value.every((each) => each?.name)
    ? Object.fromEntries(value.map((each) => [each.name, each]))
    : undefined;
}

/** Any field's value. A named thing is told by its name. @param {any} value @returns {string} */
function said(value) {
  if (typeof value === "boolean") return value ? "yes" : "no";
  if (typeof value === "number") return String(value).replace("-", "−");
  if (!value || typeof value === "string") return value || "none";
  const parts = Array.isArray(value)
    ? value.map(said)
    : Object.entries(value).map(([name, each]) => `${titleOf(name)}\u00a0${said(each)}`);
  return typeof value.name === "string" ? value.name : parts.join(" · ") || "none";
}
