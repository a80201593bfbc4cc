/** The fields of a command that takes a sheet from what it was to what the form shows. */

import { titleOf } from "../../shared/words.js";
import { sheetSchema } from "./layout.js";
import { same } from "./shelves.js";

/** Only what was changed, so that play may go on while the form is open. Undefined if nothing was.
 * @param {Table} table @param {Fields} first @param {Fields} now */
export function editsOf(table, first, now) {
  const changed = Object.keys(now).filter((name) => !same(now[name], first[name]));
  if (!changed.length) return undefined;
  return Object.fromEntries(changed.map((name) => [name, replacing(table, name, first[name], now[name])]));
}

/** What makes a field hold `value` and nothing of `old`. The service merges a map, so a key that has gone is named.
 * @param {Table} table @param {string} name @param {any} old @param {any} value */
function replacing(table, name, old, value) {
  const { additionalProperties: values } = table.game.plain(sheetSchema(table).properties[name]);
  if (value === undefined) throw new Error(`${titleOf(name)}: Fill this in.`);
  if (!values || !value) return value;
  const gone = Object.keys(old ?? {}).filter((key) => !Object.hasOwn(value, key));
  if (gone.length && !table.game.plain(values).nullable) {
    throw new Error(`${titleOf(name)}: This game cannot take ${gone[0]} off a sheet. Give it a value.`);
  }
  return { ...Object.fromEntries(gone.map((key) => [key, null])), ...value };
}
