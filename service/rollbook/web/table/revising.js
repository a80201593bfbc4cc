/** Undo, redo, amend, rewind and reveal. The GM sees what each would change before it does. */

import { dialog, toast } from "../shared/dialogs.js";
import { h } from "../shared/dom.js";
import { proseOf } from "../shared/outcomes.js";
import { form } from "../shared/submitting.js";
import { capital, nameOf } from "../shared/words.js";
import { differences } from "./differences.js";
import { commandForm } from "./forms.js";
import { tick } from "./inputs.js";

/** @param {Table} table @param {Command} revision @returns {Promise<Action | undefined>} */
export async function revise(table, revision) {
  const head = table.state;
  const preview = await table.session.preview(revision);
  // A plain undo is pinned to the action that was previewed, whatever is played meanwhile.
  const pinned = revision.type === "undo" ? { ...revision, seq: preview.seq } : revision;
  const verb = capital(revision.type);
  const [numbers, numbersRow] = tick("Show a closed NPC's rolls as well", false);
  return dialog(`${verb} ${revision.type === "rewind" ? "to " : ""}#${preview.seq}`, (close) => {
    const cascade = preview.conflicts.length > 0;
    const command = { ...pinned, cascade };
    // A cascade must not take an action that the preview did not list.
    const submit = async () =>
      close(await table.act({ ...command, numbers: numbers.checked || undefined }, cascade ? { head } : {}));
    const content = [consequences(table, preview), revision.type === "reveal" && numbersRow];
    return form(content, cascade ? `${verb}, and undo the conflicts` : verb, submit);
  });
}

/** @param {Table} table @param {Action} action */
export function amend(table, { seq, command }) {
  // Without `faces` the action keeps its dice, and may draw more or fewer of them.
  const { faces, ...given } = command;
  return commandForm(table, command.type, given, {
    title: `Amend #${seq}`,
    verb: "Preview",
    preview: async () => null,
    submit: (amended) => revise(table, { type: "amend", seq, command: amended }),
  });
}

/** One click, unless it would undo something else. @param {Table} table @param {Action} action @param {number} critical */
export async function callCritical(table, { seq, command }, critical) {
  const { faces, ...given } = command;
  const revision = { type: "amend", seq, command: { ...given, critical } };
  const { conflicts, revised, needs_roll } = await table.session.preview(revision);
  if (conflicts.length) return revise(table, revision);
  const matters =
    needs_roll || revised.some((/** @type {Fields} */ { before, after }) => before.text !== after.text);
  return matters ? table.act(revision) : toast("By the rules, a critical changes nothing here.");
}

/** @param {Table} table @param {Fields} preview */
function consequences({ state }, { revised, revised_count, conflicts, needs_roll, uncertain, changes }) {
  const retold = revised.flatMap((/** @type {Fields} */ { before, after }) => {
    // The dice are told only if nothing else differs.
    const gists = [before, after].map((version) => proseOf(version, state));
    const [old, now] = gists[0] === gists[1] ? [before.text, after.text] : gists;
    return old === now
      ? []
      : h("li", {}, h("b", {}, `#${before.seq}`), old && h("del", {}, old), now && h("ins", {}, now));
  });
  const clashes = conflicts.map((/** @type {Fields} */ { seq, detail }) =>
    h("li", { class: "fault" }, h("b", {}, `#${seq}`), " ", detail),
  );
  const fates = Object.entries(changes?.characters ?? {}).flatMap(([id, after]) => {
    const changed = differences(state.characters[id], after).join(", ");
    return changed ? h("li", {}, h("b", {}, after?.name ?? nameOf(state, id)), " ", changed) : [];
  });
  /** @param {string} title @param {Child[]} items */
  const part = (title, items) =>
    items.length > 0 && [h("h3", { class: "eyebrow" }, title), h("ul", { class: "changes" }, items)];
  const later = uncertain.length ? ` The ${uncertain.length} after it may change too.` : "";
  return [
    part("Characters", fates),
    part("Conflicts", clashes),
    part("Actions", retold),
    !fates.length && !retold.length && !needs_roll && h("p", {}, "No outcome changes."),
    revised_count > revised.length && h("p", {}, `And ${revised_count - revised.length} more actions.`),
    needs_roll &&
      h(
        "p",
        { class: "caution" },
        `Action #${needs_roll} needs a new die, which is rolled when you confirm.${later}`,
      ),
  ];
}
