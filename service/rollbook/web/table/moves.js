/** The buttons for a character's moves, and for whom to aim them at. */

import { crest, DOWN } from "../shared/cards.js";
import { button, h } from "../shared/dom.js";

/**
 * One of a character's options.
 * @typedef {{label: string, group: string | null, name: string, command: Command, aim: string | null,
 *   asks?: string[], allowed: boolean, reason: string | null}} Move
 */

/** A longer row has small buttons. */
const MOST_LARGE = 4;

/** A row for each group of moves. A group of one joins those that have none.
 * @param {Move[]} moves @param {Move | undefined} chosen @param {(move: Move) => void} choose */
export function moveRows(moves, chosen, choose) {
  /** @type {Map<string | null, Move[]>} */
  const groups = new Map();
  for (const move of moves) {
    const group = moves.some((other) => other !== move && other.group === move.group) ? move.group : null;
    groups.set(group, [...(groups.get(group) ?? []), move]);
  }
  return [...groups].map(([group, members]) => {
    const buttons = members.map((move) =>
      button(group ? move.name : move.label, () => choose(move), {
        class: group && members.length > MOST_LARGE ? "small" : undefined,
        "data-key": move.label,
        "data-barred": !move.allowed,
        "aria-label": move.allowed ? move.label : `${move.label} (not now)`,
        "aria-pressed": move === chosen,
      }),
    );
    return choiceRow(group ?? "Move", buttons);
  });
}

/** Whether a move aims at a list of characters. @param {Table} table @param {Move | undefined} move */
export function takesSeveral({ game }, move) {
  return Boolean(
    move?.aim && game.plain(game.schemaOf(move.command.type).properties[move.aim]).type === "array",
  );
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
    button([crest(target, state), h("span", {}, target.name)], () => choose(target.id), {
      class: "target",
      title: target.name,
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
