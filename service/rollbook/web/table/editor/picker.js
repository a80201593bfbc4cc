/** Choosing one thing from a shelf of the catalogue, with its numbers in sight. */

import { dialog } from "../../shared/dialogs.js";
import { button, h, labelled, patch } from "../../shared/dom.js";

/**
 * An entry; or, for one to be written out, the name that was searched for; or undefined for neither.
 * @param {string} title @param {Listed[]} entries @param {boolean} mayWrite
 * @returns {Promise<Listed | string | undefined>}
 */
export function pickFrom(title, entries, mayWrite) {
  return dialog(title, (close) => {
    const search = h("input", { type: "search", autocomplete: "off", enterkeyhint: "done" });
    const list = h("ul", { class: "palette" });
    const typed = () => search.value.trim();

    /** The best match first. @returns {{name: string, words: string, picked: Listed | string}[]} */
    const choices = () => {
      const wanted = typed().toLowerCase();
      /** @type {((entry: Listed) => boolean)[]} */
      const tests = [
        ({ name }) => name.toLowerCase() === wanted,
        ({ name }) => name.toLowerCase().startsWith(wanted),
        ({ name }) => name.toLowerCase().includes(wanted),
      ];
      const found = [...new Set(tests.flatMap((test) => entries.filter(test)))];
      const own = { name: "Write out your own", words: typed() && `called ${typed()}`, picked: typed() };
      return [...found.map((entry) => ({ ...entry, picked: entry })), ...(mayWrite ? [own] : [])];
    };
    // The second click of a double click that opened the list picks nothing.
    const draw = () => {
      const items = choices().map(({ name, words, picked }) =>
        h(
          "li",
          {},
          button([h("b", {}, name), " ", h("small", {}, words)], ({ detail }) => detail < 2 && close(picked)),
        ),
      );
      patch(
        list,
        items.length ? items : h("li", { class: "muted" }, "Nothing has that name. The GM can add it."),
      );
    };
    /** @param {SubmitEvent} event */
    const takeFirst = (event) => {
      event.preventDefault();
      if (choices().length) close(choices()[0].picked);
    };
    draw();
    const hint = mayWrite ? "Or type a new name, to write out your own." : undefined;
    return [h("form", { oninput: draw, onsubmit: takeFirst }, labelled("Find", search, hint)), list];
  });
}
