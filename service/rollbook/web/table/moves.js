/** The buttons for a character's moves, and for whom to aim them at. */

import { crest, DOWN } from "../shared/cards.js";
import { button, h } from "../shared/dom.js";
import { nameTag } from "../shared/names.js";

/**
 * A row with a button for each move or group of moves, and under it the chosen move's group.
 * @param {Move[]} moves @param {Move | undefined} chosen @param {(move: Move) => void} choose
 */
export function moveRows(moves, chosen, choose) {
  const groups = [...new Set(moves.map(groupOf))].map(
    (name) => /** @type {const} */ ([name, moves.filter((move) => groupOf(move) === name)]),
  );
  const heads = groups.map(([name, members]) => {
    if (members.length === 1) return moveButton(members[0], members[0].label, chosen, choose);
    const isOpen = members.some((move) => move === chosen);
    const first = members.find(({ allowed }) => allowed) ?? members[0];
    const marks = { "data-key": name, "data-barred": !first.allowed, "aria-expanded": isOpen };
    return button(name, () => isOpen || choose(first), { class: "group", ...marks });
  });
  const [name, members = []] = groups.find(([, group]) => group.some((move) => move === chosen)) ?? [];
  const offered = members.map((move) => moveButton(move, move.name, chosen, choose));
  return [choiceRow("Move", heads), name && members.length > 1 && choiceRow(name, offered, "members")];
}

/** @param {Move} move */
function groupOf({ group, label }) {
  return group ?? label;
}

/** @param {Move} move @param {string} name @param {Move | undefined} chosen @param {(move: Move) => void} choose */
function moveButton(move, name, chosen, choose) {
  return button([name, move.note && h("small", {}, ` ${move.note}`)], () => choose(move), {
    "data-key": move.label,
    "data-barred": !move.allowed,
    "aria-label": [move.label, move.note, !move.allowed && "(not now)"].filter(Boolean).join(" "),
    "aria-pressed": move === chosen,
  });
}

/** @param {Character[]} targets @param {string[]} aimedAt @param {State} state @param {(id: string) => void} choose */
export function targetRow(targets, aimedAt, state, choose) {
  const buttons = targets.map((target) =>
    button([crest(target, state), nameTag(target.name)], () => choose(target.id), {
      class: "target",
      "data-key": target.id,
      "data-barred": target.severity >= DOWN,
      "aria-pressed": aimedAt.includes(target.id),
    }),
  );
  return choiceRow("Target", buttons, "targets");
}

/** @param {string} name @param {Child} buttons @param {string} [kind] */
function choiceRow(name, buttons, kind = "moves") {
  const label = h("span", { class: "eyebrow", "aria-hidden": true }, name);
  const attributes = { class: `choices ${kind}`, role: "group", "aria-label": name, "data-key": kind };
  return h("div", attributes, label, h("div", { class: "row" }, buttons));
}
