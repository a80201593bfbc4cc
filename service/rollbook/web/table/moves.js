/** The buttons for a character's moves, and for whom to aim them at. */

import { crest, DOWN } from "../shared/cards.js";
import { button, h } from "../shared/dom.js";

/** @typedef {{label: string, command: Command, aim: string | null, allowed: boolean, reason: string | null}} Move */

const SMALLEST_FAMILY = 3;

/** Moves that share a first word, such as "Cast", get a row of their own under it.
 * @param {Move[]} moves @param {Move | undefined} chosen @param {(move: Move) => void} choose */
export function moveRows(moves, chosen, choose) {
  /** @param {Move} move */
  const verbOf = ({ label }) => /^(\p{L}+):? ./u.exec(label)?.[1] ?? "";
  /** @type {Map<string, Move[]>} */
  const families = new Map();
  for (const move of moves) {
    const kin = moves.filter((other) => verbOf(other) === verbOf(move));
    const verb = kin.length >= SMALLEST_FAMILY ? verbOf(move) : "";
    families.set(verb, [...(families.get(verb) ?? []), move]);
  }
  return [...families].map(([verb, family]) => {
    const buttons = family.map((move) =>
      button(verb ? move.label.slice(move.label.indexOf(" ") + 1) : move.label, () => choose(move), {
        class: verb ? "small" : undefined,
        "data-key": move.label,
        "data-barred": !move.allowed,
        "aria-label": move.allowed ? move.label : `${move.label} (not now)`,
        "aria-pressed": move === chosen,
      }),
    );
    return choiceRow(verb || "Move", buttons);
  });
}

/** The likeliest first: those who stand, in the fight, on the other side. @param {Table} table @param {Character} actor */
export function targetsFor({ characters, state }, actor) {
  /** @param {Character} character */
  const remoteness = ({ id, npc, severity }) =>
    [
      id === actor.id,
      state.encounter?.members.includes(id) === false,
      severity >= DOWN,
      npc === actor.npc,
    ].reduce((sum, holds) => 2 * sum + Number(holds), 0);
  return characters.sort((a, b) => remoteness(a) - remoteness(b));
}

/** @param {Character[]} targets @param {string[]} aimedAt @param {State} state @param {(id: string) => void} choose */
export function targetRow(targets, aimedAt, state, choose) {
  const buttons = targets.map((target) =>
    button([crest(target, state), target.name], () => choose(target.id), {
      class: "target",
      "data-key": target.id,
      "data-barred": target.severity >= DOWN,
      "aria-pressed": aimedAt.includes(target.id),
    }),
  );
  return choiceRow("Target", buttons);
}

/** @param {string} name @param {Child} buttons */
function choiceRow(name, buttons) {
  const label = h("span", { class: "eyebrow", "aria-hidden": true }, name);
  const attributes = { class: "choices", role: "group", "aria-label": name, "data-key": name };
  return h("div", attributes, label, h("div", { class: "row" }, buttons));
}
