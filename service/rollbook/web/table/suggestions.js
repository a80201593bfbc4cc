/** The names that a field of a form offers, from the places that its schema's `x-suggests` lists. */

/** @param {Table} table @param {string[]} sources @returns {string[]} */
export function suggestionsFor(table, sources) {
  return [...new Set(sources.flatMap((source) => namesFrom(table, source)))].sort();
}

/** @param {Table} table @param {string} source A shelf of the catalogue, a field of the characters, or both. */
function namesFrom(table, source) {
  if (source === "stats") return table.game.stats;
  if (source === "shelves") return Object.keys(table.game.catalogue);
  return [table.shelf(source), ...table.characters.map((character) => character[source])].flatMap(namesIn);
}

/** @param {any} part A name, a named thing, a list of either, or a map by name. @returns {string[]} */
function namesIn(part) {
  if (typeof part === "string") return [part];
  if (Array.isArray(part)) return part.flatMap((each) => namesIn(each?.name ?? each));
  if (!part || typeof part !== "object") return [];
  return typeof part.name === "string" ? [part.name] : Object.keys(part);
}
