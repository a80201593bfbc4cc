/** Choosing one thing from a shelf of the catalogue, with its numbers in sight. */

import { searchDialog } from "../searching.js";

/**
 * An entry; or, for one to be written out, the name that was searched for; or undefined for neither.
 * @param {string} title @param {Listed[]} entries @param {boolean} mayWrite
 * @returns {Promise<Listed | string | undefined>}
 */
export function pickFrom(title, entries, mayWrite) {
  /** @param {string} typed @returns {{name: string, words: string, picked: Listed | string}[]} */
  const find = (typed) => {
    const wanted = typed.toLowerCase();
    /** @type {((entry: Listed) => boolean)[]} */
    const tests = [
      ({ name }) => name.toLowerCase() === wanted,
      ({ name }) => name.toLowerCase().startsWith(wanted),
      ({ name }) => name.toLowerCase().includes(wanted),
    ];
    const found = [...new Set(tests.flatMap((test) => entries.filter(test)))];
    const own = { name: "Write out your own", words: typed && `called ${typed}`, picked: typed };
    return [...found.map((entry) => ({ ...entry, picked: entry })), ...(mayWrite ? [own] : [])];
  };
  const hint = mayWrite ? "Or type a new name, to write out your own." : undefined;
  return searchDialog(
    title,
    { label: "Find", hint, nothing: "Nothing has that name. The GM can add it." },
    find,
  );
}
