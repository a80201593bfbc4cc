/** Which fields of a sheet take things from the catalogue, and which entry a sheet's thing is. */

/**
 * @typedef {object} Source What one field takes.
 * @property {boolean} many Whether it holds a list of them.
 * @property {Listed[]} entries
 * @property {Schema} written How a thing is written out: an object with a name, or only a list of its parts.
 * @property {string[]} own The fields of that object which the catalogue lacks, such as a rank.
 * @property {boolean} mayWrite
 * @property {Record<string, Listed[]>} shelves
 */

/** Undefined unless the field takes either a name from a shelf or a thing that is written out.
 * @param {Table} table @param {Schema} field @param {Source["shelves"]} shelves @returns {Source | undefined} */
export function sourceOf({ game, isGm }, field, shelves) {
  const schema = game.plain(field);
  const [shelf] = game.hint(field, "x-suggests") ?? [];
  /** @type {Schema[]} */
  const choices = (schema.items ? game.plain(schema.items) : schema).choices ?? [];
  const written = choices.find(({ type }) => type !== "string");
  if (!written || choices.length !== 2 || !Object.hasOwn(shelves, shelf)) return undefined;
  const listed = game.plain(game.schemaOf("define").properties[shelf].items).properties;
  return {
    many: Boolean(schema.items),
    entries: shelves[shelf],
    written,
    own: Object.keys(written.properties ?? {}).filter((name) => !(name in listed)),
    mayWrite: isGm || !schema["x-gm-writes-out"],
    shelves,
  };
}

/** An entry as the field would have it written out. @param {Source} source @param {Listed} entry */
export function writtenOut({ written }, entry) {
  return written.properties ? entry.written : Object.values(entry.written).find(Array.isArray);
}

/** @param {Source} source @param {string} name */
export function entryCalled({ entries }, name) {
  /** @param {string} text */
  const key = (text) => text.toLowerCase().replace(/[\s'’_-]/g, "");
  return (
    entries.find((entry) => entry.name === name) ?? entries.find((entry) => key(entry.name) === key(name))
  );
}

/** The entry that a thing on a sheet is, or undefined if it has numbers of its own.
 * @param {Source} source @param {any} thing @returns {Listed | undefined} */
export function entryOf(source, thing) {
  if (typeof thing === "string")
    return entryCalled(source, thing) ?? { name: thing, words: "", written: { name: thing } };
  if (Array.isArray(thing)) return source.entries.find((entry) => same(writtenOut(source, entry), thing));
  const entry = entryCalled(source, thing.name);
  // A thing with fields of its own is completed from the catalogue, so what it leaves out is no difference.
  const compared = Object.keys(source.own.length ? thing : { ...entry?.written, ...thing });
  const alike = compared.every(
    (name) => source.own.includes(name) || same(thing[name], entry?.written[name]),
  );
  return alike ? entry : undefined;
}

/** @param {unknown} one @param {unknown} other */
export function same(one, other) {
  return JSON.stringify(one) === JSON.stringify(other);
}
