/** Undo, redo, amend, rewind and reveal. The GM sees what each would change before it does. */

import { dialog, toast } from "../shared/dialogs.js";
import { rollRows } from "../shared/dice.js";
import { button, h, labelled, patch } from "../shared/dom.js";
import { explained } from "../shared/faults.js";
import { rollsIn } from "../shared/outcomes.js";
import { form } from "../shared/submitting.js";
import { asNamedIn, capital } from "../shared/words.js";
import { consequences } from "./consequences.js";
import { commandForm, ownFields } from "./forms.js";
import { tick } from "./inputs.js";
import { caution } from "./odds.js";
import { afterTyping } from "./pacing.js";
import { facesIn } from "./sending.js";

/** @param {Table} table @param {Command} revision @returns {Promise<Action | undefined>} */
export async function revise(table, revision) {
  const head = table.state;
  const preview = await table.session.preview(revision);
  // A plain undo is pinned to the action that was previewed, whatever is played meanwhile.
  const pinned = revision.type === "undo" ? { ...revision, seq: preview.seq } : revision;
  const verb = capital(revision.type);
  const title = `${verb} ${revision.type === "rewind" ? "to " : ""}#${preview.seq}`;

  const [numbers, numbersRow] = tick("Show a closed NPC's rolls as well", false);
  const outlook = h("div", { class: "stack" }, consequences(head, preview));
  const dice = newDice(table, pinned, preview, (next) => patch(outlook, consequences(head, next)));
  const conflicts = preview.conflicts.length > 0;
  // Refused for what a new die did, the GM could only roll it again.
  const cascade = conflicts || preview.uncertain.length > 0;
  return dialog(title, (close) => {
    const submit = async () => {
      const command = { ...pinned, cascade, faces: dice.faces(), numbers: numbers.checked || undefined };
      // A cascade must not take an action that the preview did not list.
      close(await table.act(command, cascade ? { head } : {}));
    };
    const rewind = preview.rewind !== null && rewindOffer(table, preview.rewind, close);
    const content = [rewind, outlook, preview.die && dice.element, revision.type === "reveal" && numbersRow];
    return form(content, conflicts ? `${verb}, and undo the conflicts` : verb, submit);
  });
}

/** @param {Table} table @param {number} seq @param {(action: Action) => void} close */
function rewindOffer(table, seq, close) {
  const rewind = async () => {
    const action = await revise(table, { type: "rewind", seq });
    if (action) close(action);
  };
  return [
    h("p", {}, "Later actions could not stay in their rounds. To play on from before this one, rewind."),
    button(`Rewind to #${seq}`, rewind, { class: "primary" }),
  ];
}

/**
 * The dice that a revision draws for the first time. The GM may throw them, and sees what they would do.
 * @param {Table} table @param {Command} revision @param {Fields} first @param {(preview: Fields) => void} show
 */
function newDice(table, revision, first, show) {
  const input = h("input", { autocomplete: "off" });
  const wanted = h("div", { role: "status" }, first.die && dieWanted(first));
  const faces = () => (input.value.trim() ? facesIn(input.value) : undefined);
  input.oninput = afterTyping(async () => {
    try {
      const preview = await table.session.preview({ ...revision, faces: faces() });
      patch(wanted, preview.die ? dieWanted(preview) : h("p", {}, "Those are all the dice that it needs."));
      show(preview);
    } catch (error) {
      patch(wanted, caution(explained(error)));
    }
  });
  const hint = "In order, with spaces between them. Leave it blank, and they are rolled when you confirm.";
  return { faces, element: [wanted, labelled("Your own dice", input, hint)] };
}

/** @param {Fields} preview */
function dieWanted({ needs_roll, die: { sides, purpose, roller }, uncertain }) {
  const die = `a new d${sides} for ${purpose}${roller ? `, rolled by ${roller}` : ""}`;
  const later = uncertain.map((/** @type {number} */ seq) => `#${seq}`);
  const named = later.length > 5 ? `${later.length} later actions` : later.join(", ");
  const more = named && ` It may change ${named}, and any that it makes illegal is undone.`;
  return caution(`Action #${needs_roll} needs ${die}.${more}`);
}

/** @param {Table} table @param {Action} action */
export function amend(table, action) {
  const { seq, command, events, prose } = action;
  const rolls = rollsIn(events);
  const entered = rolls.some(({ entered }) => entered) ? rolls.flatMap(({ faces }) => faces) : undefined;
  const value = { visibility: "public", ...command, faces: entered };
  return commandForm(table, command.type, value, {
    title: `Amend #${seq}`,
    verb: "Preview",
    intro: h(
      "div",
      { class: "telling" },
      rollRows(rolls, asNamedIn(table.state, action)),
      h("p", { class: "prose" }, prose),
    ),
    inSight: [...ownFields(table.game.schemaOf(command.type)), ...(entered ? ["faces"] : [])],
    preview: async () => null,
    submit({ faces, ...amended }) {
      // Without `faces` the action keeps its dice, and may draw more or fewer of them.
      const thrown = String(faces) === String(entered) ? undefined : faces;
      return revise(table, { type: "amend", seq, command: { ...amended, faces: thrown } });
    },
  });
}

/** Take one of an action's follow-ups. It is one click, unless it would undo something else.
 * @param {Table} table @param {Action} action @param {Fields} changes */
export async function followUp(table, { seq, command }, changes) {
  const { faces, ...given } = command;
  const revision = { type: "amend", seq, command: { ...given, ...changes } };
  const { conflicts, revised, needs_roll } = await table.session.preview(revision);
  if (conflicts.length) return revise(table, revision);
  const matters =
    needs_roll || revised.some((/** @type {Fields} */ { before, after }) => before.text !== after.text);
  return matters ? table.act(revision) : toast("By the rules, that changes nothing here.");
}
