/** Names and numbers as people read them. */

const ABBREVIATIONS = /\b(hp|xp|tp|at|pa|ac|npc|gm)\b/g;

/** `phil.award_xp` becomes "Award XP". @param {string} name */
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

/** A hidden character's id is null, and one that has left has only its id. @param {State} state @param {string | null} id */
export function nameOf(state, id) {
  return id === null ? "Something" : (state.characters[id]?.name ?? id);
}

/** Any field of a sheet. Empty for whatever is zero, false or absent. @param {any} value @returns {string} */
export function wordsFor(value) {
  if (!value) return "";
  if (Array.isArray(value)) return value.map(wordsFor).join(" · ");
  if (typeof value !== "object") return String(value).replace(/^-/, "−");
  if (value.name) return [value.name, value.rank ?? value.value].filter(Boolean).join("\u00a0");
  const entries = Object.entries(value).filter(([, each]) => each !== null);
  return entries.map(([name, each]) => `${titleOf(name)}\u00a0${wordsFor(each) || 0}`).join(" · ");
}
