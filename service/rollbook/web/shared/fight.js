/** Who is in the fight, in the order that the service gives. */

/** @param {State} state @returns {{character: Character, active: boolean, note: string | null}[]} */
export function lineup({ lineup, agenda, characters }) {
  return lineup.map(({ character, note }) => ({
    character: characters[character],
    active: agenda.active.includes(character),
    note,
  }));
}
