/** Names that a field of a form is likely to want. */

/** Which shelf of the catalogue, and which list on a sheet, a field draws on. @type {Record<string, string>} */
const SHELVES = {
  template: "templates",
  weapon: "weapons",
  ready: "weapons",
  item: "weapons",
  helmet: "armour",
  gauntlets: "armour",
  shield: "shields",
  spell: "spells",
  skill: "skills",
  supplement: "skills",
  using: "skills",
  also: "skills",
  remove_effect: "effects",
};

/** @param {Table} table @param {string} topic A field's name, or a command's for its `name`. @returns {string[]} */
export function suggestionsFor(table, topic) {
  if (topic === "modifiers") return table.game.stats;
  if (topic === "shelf") return Object.keys(table.game.catalogue);
  const shelf = SHELVES[topic] ?? topic;
  if (!Object.values(SHELVES).includes(shelf)) return [];
  const lists = ["using", "also"].includes(topic) ? [shelf, "abilities"] : [shelf];
  const written = table.characters.flatMap((character) => lists.flatMap((list) => namesIn(character[list])));
  return [...new Set([...namesIn(table.shelf(shelf)), ...written])].sort();
}

/** @param {any} part A list of named things, one of them, or a map by name. @returns {string[]} */
function namesIn(part) {
  if (Array.isArray(part)) return part.flatMap(({ name }) => name ?? []);
  if (!part || typeof part !== "object") return [];
  return typeof part.name === "string" ? [part.name] : Object.keys(part);
}
