/** Names and numbers as people read them. */

/** Two letters that are no everyday word are taken for an abbreviation, such as HP. */
const ABBREVIATIONS = /\b(npc|(?!an|as|by|do|go|id|if|in|is|it|no|of|on|or|to|up)[a-z]{2})\b/g;

/** `award_xp` becomes "Award XP", and a game's prefix is dropped. @param {string} name */
export function titleOf(name) {
  const words = name.slice(name.indexOf(".") + 1).replaceAll("_", " ");
  return capital(words.replace(ABBREVIATIONS, (letters) => letters.toUpperCase()));
}

/** @param {string} text */
export function capital(text) {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

/** @param {number} number */
export function signed(number) {
  return number < 0 ? `−${-number}` : `+${number}`;
}

/** What is merely unlikely never reads as impossible. @param {number} chance */
export function percent(chance) {
  if (chance > 0 && chance < 0.005) return "<1%";
  return chance >= 0.995 && chance < 1 - 1e-6 ? ">99%" : `${Math.round(100 * chance)}%`;
}

/** A hidden character's id is null. @param {State} state @param {string | null} id @returns {string} */
export function nameOf({ names = {}, characters }, id) {
  if (id !== null && Object.hasOwn(names, id)) return names[id];
  return id !== null && Object.hasOwn(characters, id) ? characters[id].name : "Something";
}

/** The state in which to tell an action: its characters have the names of that time, even those who have
 * since left or been hidden. @param {State} state @param {Action} action @returns {State} */
export function asNamedIn(state, { names }) {
  return { ...state, names };
}
