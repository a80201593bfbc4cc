/** An encounter, read alike whether its game has turns or steps. */

import { capital, nameOf } from "./words.js";

/**
 * The combatants in order. `note` is an initiative, or what the combatant has done with the round.
 * @param {State} state @returns {{character: Character, active: boolean, note: string}[]}
 */
export function lineup({ encounter, characters, waiting_for }) {
  if (!encounter) return [];
  /** @type {Fields[]} */
  const standings = encounter.combatants ?? [];
  /** @type {string[]} */
  const order = encounter.order ?? encounter.members;
  return order.map((id) => ({
    character: characters[id],
    active: "turn" in encounter ? encounter.turn === id : waiting_for.includes(id),
    note: String(
      standings.find(({ character }) => character === id)?.status ?? encounter.initiative?.[id] ?? "",
    ),
  }));
}

/** Whose turn it is, or which step. @param {State} state */
export function phaseOf(state) {
  const { step, turn } = state.encounter ?? /** @type {Fields} */ ({});
  return step ? capital(step) : turn ? `${nameOf(state, turn)}’s turn` : "";
}
