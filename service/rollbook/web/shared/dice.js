/** A roll, drawn: its dice, what was added to them, and the total. */

import { h } from "./dom.js";
import { nameTag } from "./names.js";
import { capital, nameOf, signed } from "./words.js";

const MOST_DICE = 12;

/** @param {number | string} face @param {number | string} sides @param {boolean} [spent] It adds nothing. */
export function die(face, sides, spent = false) {
  return h("span", { class: spent ? "die spent" : "die", "data-sides": sides }, face);
}

/**
 * A roll carries its roller's name, unless that is the one character who acts.
 * @param {GameEvent[]} rolls @param {State} state @param {{attacker: string | null}[]} [blows] The action's blows.
 */
export function rollRows(rolls, state, blows = []) {
  const actors = new Set(
    blows.length ? blows.map(({ attacker }) => attacker) : rolls.map(({ character }) => character),
  );
  return rolls.map((roll) => {
    const understood = !roll.character || (actors.size === 1 && actors.has(roll.character));
    return rollRow(roll, understood ? "" : nameOf(state, roll.character));
  });
}

/** @param {GameEvent} roll @param {string} roller */
function rollRow(roll, roller) {
  const dice = diceOf(roll);
  /** @type {{name: string, value: number}[]} */
  const modifiers = [...roll.modifiers, ...(roll.opposed ?? [])];
  const notes = [
    roll.breakdown?.canonical,
    ...modifiers.map(({ name, value }) => `${name}\u00a0${signed(value)}`),
    roll.entered && "entered",
    roll.late && "rolled late",
  ];
  const working = h(
    "span",
    { class: "working" },
    h(
      "b",
      {},
      roller && h("span", { class: "party" }, nameTag(roller), roll.purpose && ": "),
      h("span", { class: "purpose" }, roller ? roll.purpose : capital(roll.purpose || "Roll")),
    ),
    h("small", {}, notes.filter(Boolean).join(" · ")),
  );
  return h(
    "div",
    { class: "roll" },
    h("span", { class: "faces" }, dice.slice(0, MOST_DICE), dice.length > MOST_DICE && "…"),
    h("span", { class: "sum" }, working, h("span", { class: "total" }, roll.total)),
  );
}

/** @param {GameEvent} roll @returns {HTMLElement[]} */
function diceOf({ breakdown, dice, faces }) {
  /** @type {{notation: string, dice?: Fields[], dropped?: boolean}[]} */
  const terms = breakdown?.terms ?? [{ notation: dice, dice: [{ faces }] }];
  return terms.flatMap(({ notation, dice = [], dropped }) => {
    const sides = /d(\d+)/.exec(notation)?.[1] ?? 6;
    return dice.flatMap((landed) =>
      landed.faces.map((/** @type {number} */ face) =>
        die(face, sides, dropped || landed.dropped || landed.rerolled),
      ),
    );
  });
}
