/** A list that grows and shrinks by rows. */

import { button, h } from "../shared/dom.js";
import { titleOf } from "../shared/words.js";
import { announceChange, group } from "./inputs.js";

/**
 * @param {string | undefined} hint @param {Slot} slot @param {(row: Slot) => Control} controlOf
 * @param {string[]} [offers] Names that each have a button which adds their row, until it is there.
 * @returns {Control & {element: HTMLElement}}
 */
export function rows(hint, slot, controlOf, offers = []) {
  /** @type {Set<Control>} */
  const entries = new Set();
  const list = h("div", { class: "stack" });
  let made = 0;

  /** @param {unknown} [value] */
  const add = (value) => {
    const label = `${slot.label} ${++made}`;
    const entry = controlOf({ ...slot, label, value });
    const remove = () => {
      entries.delete(entry);
      row.remove();
      adder.focus();
      announceChange(list);
    };
    const remover = button("×", remove, { class: "quiet", "aria-label": `Remove ${label}` });
    const row = h(
      "div",
      { class: "item", "data-field": "" },
      h("div", { class: "stack" }, entry.element),
      remover,
    );
    entries.add(entry);
    return list.appendChild(row);
  };
  /** @param {string} [name] */
  const begin = (name) => {
    const inputs = add(name && { name }).querySelectorAll("input, select");
    /** @type {HTMLElement | undefined} */ (inputs[name ? 1 : 0])?.focus();
    announceChange(list);
  };
  const adder = button("+ Add", () => begin(), { class: "small", "aria-label": `Add to ${slot.label}` });
  const starters = offers.map((name) => button(`+ ${titleOf(name)}`, () => begin(name), { class: "small" }));

  const read = () => {
    const values = [...entries].map((entry) => entry.read()).filter((value) => value !== undefined);
    return values.length ? values : undefined;
  };
  const hideTaken = () => {
    for (const [index, name] of offers.entries()) {
      starters[index].hidden = Boolean(read()?.some((row) => row.name?.toLowerCase() === name));
    }
  };
  for (const value of slot.value ?? []) add(value);
  list.oninput = hideTaken;
  hideTaken();
  return { element: group(slot.label, [list, h("div", { class: "row" }, starters, adder)], hint), read };
}
