/** A field of a sheet that takes one thing, or several, from a shelf of the catalogue. */

import { button, h } from "../../shared/dom.js";
import { announceChange, group, tick } from "../inputs.js";
import { pickFrom } from "./picker.js";
import { thing } from "./thing.js";

/**
 * `marks` gives each thing a tick, for another field that lists some of their names. Null is the first.
 * @param {import("./shelves.js").Source} source @param {Slot} slot @param {string} [hint]
 * @param {{label: string, names: string[] | null}} [marks]
 * @returns {Control & {marked: () => string[] | null}}
 */
export function things(source, { table, label, value }, hint, marks) {
  /** Each thing, and its tick. @type {Map<import("./thing.js").Thing, HTMLInputElement>} */
  const held = new Map();
  const list = h("div", { class: "things" });

  const pick = async () => {
    if (!source.entries.length) return "";
    const taken = source.many ? [...held.keys()].map((each) => each.name()) : [];
    return pickFrom(
      label,
      source.entries.filter(({ name }) => !taken.includes(name)),
      source.mayWrite,
    );
  };
  /** @param {unknown} [given] */
  const add = (given) => {
    const remove = () => {
      held.delete(made);
      made.element.remove();
      adder.hidden = false;
      adder.focus();
      announceChange(list);
    };
    const [box, mark] = tick(marks?.label ?? "", !held.size);
    const made = thing({ table, label, source, pick }, given, remove, marks && mark);
    if (given && marks?.names) box.checked = marks.names.some((name) => alike(name, made.name()));
    if (source.many) made.element.dataset.field = "";
    held.set(made, box);
    list.append(made.element);
    adder.hidden = !source.many;
    return made;
  };
  const choose = async () => {
    const picked = await pick();
    if (picked !== undefined) add().take(picked);
  };
  const [text, spoken] = source.many ? ["+ Add", `Add to ${label}`] : ["Choose", `Choose ${label}`];
  const adder = button(text, choose, { class: "small", "aria-label": spoken });

  for (const given of source.many ? (value ?? []) : value && value.length !== 0 ? [value] : []) add(given);
  const offer =
    source.entries.length || source.mayWrite ? adder : h("small", {}, "The GM has yet to add any.");
  const element = group(label, [list, offer], hint);
  element.classList.toggle("single", !source.many);
  return {
    element,
    read() {
      const all = [...held.keys()].map((each) => each.read()).filter((each) => each !== undefined);
      return source.many ? all : all[0];
    },
    marked: () => (held.size ? [...held].flatMap(([each, box]) => (box.checked && each.name()) || []) : null),
  };
}

/** @param {string} one @param {string} other */
function alike(one, other) {
  return one.localeCompare(other, undefined, { sensitivity: "accent", ignorePunctuation: true }) === 0;
}
