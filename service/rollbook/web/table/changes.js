/** For the GM: each change to one character, with its cause and its author. */

import { dialog } from "../shared/dialogs.js";
import { button, h, labelled, patch, select } from "../shared/dom.js";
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
function line({ seq, author, cause, differences }) {
  return h(
    "li",
    {},
    differences.map(told),
    h("small", { class: "prose" }, h("b", {}, `#${seq} ${author.name}`), " ", cause),
  );
}

/** Such as "HP 65/65 → 52/65". @param {Fields} difference */
function told({ label, before, after }) {
  if (after === null) return h("div", {}, "No longer: ", h("b", {}, label));
  return h("div", {}, h("b", {}, label), " ", before === null ? after : `${before} → ${after}`);
}
