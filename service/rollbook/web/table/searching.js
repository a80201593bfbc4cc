/** A dialog in which one thing is found by typing. Enter takes the best match. */

import { dialog } from "../shared/dialogs.js";
import { button, h, labelled, patch } from "../shared/dom.js";

/**
 * What was picked, or undefined if the dialog was dismissed.
 * @template T @param {string} title
 * @param {{label: string, hint?: string, nothing: string}} words The box's, and what stands for no match.
 * @param {(typed: string) => {key?: string, name: string, words: string, picked: T}[]} find The best match first.
 * @returns {Promise<T | undefined>}
 */
export function searchDialog(title, { label, hint, nothing }, find) {
  return dialog(title, (close) => {
    const search = h("input", { type: "search", autocomplete: "off", enterkeyhint: "done" });
    const list = h("ul", { class: "palette" });
    const found = () => find(search.value.trim());
    // The second click of a double click that opened the list picks nothing.
    const draw = () => {
      const items = found().map(({ key, name, words, picked }) =>
        h(
          "li",
          { "data-key": key },
          button([h("b", {}, name), " ", h("small", {}, words)], ({ detail }) => detail < 2 && close(picked)),
        ),
      );
      patch(list, items.length ? items : h("li", { class: "muted" }, nothing));
    };
    /** @param {SubmitEvent} event */
    const takeFirst = (event) => {
      event.preventDefault();
      const [best] = found();
      if (best) close(best.picked);
    };
    draw();
    return [h("form", { oninput: draw, onsubmit: takeFirst }, labelled(label, search, hint)), list];
  });
}
