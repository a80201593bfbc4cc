/** A control for any JSON Schema of a game's. Lists, maps and objects are built from those of their parts. */

import { button, h, labelled, select } from "../shared/dom.js";
import { titleOf } from "../shared/words.js";
import * as inputs from "./inputs.js";

const MOST_OPTIONAL_IN_SIGHT = 5;

/** @param {Schema} given @param {Slot} place @returns {Control} */
export function control(given, place) {
  const { game } = place.table;
  const schema = game.plain(given);
  // A description is Markdown, and marks its code.
  schema.description &&= schema.description.replaceAll("`", "");
  const slot = { ...place, suggests: game.hint(given, "x-suggests") ?? place.suggests };
  if (schema.choices) return alternatives(schema, slot);
  if (game.hint(given, "x-character"))
    return schema.type === "array" ? inputs.charactersInput(slot) : inputs.characterInput(schema, slot);
  if (schema.enum) return inputs.enumInput(schema, slot);
  if (schema.properties) return object(schema, slot);
  if (schema.type === "object") return map(schema, slot);
  if (schema.type === "array")
    return schema.items.type === "integer" ? inputs.integersInput(schema, slot) : list(schema, slot);
  if (schema.type === "boolean") return inputs.booleanInput(schema, slot);
  return schema.type === "string" ? inputs.textInput(schema, slot) : inputs.numberInput(schema, slot);
}

/**
 * An object's fields, without the GM's for a player. Those that are not in sight are folded away.
 * @param {Schema} schema @param {Slot} slot @param {string[]} inSight @returns {Control}
 */
export function fields({ properties }, { table, suggests, value }, inSight) {
  const names = Object.keys(properties).filter(
    (name) => table.isGm || !table.game.hint(properties[name], "x-gm-only"),
  );
  /** @param {string} name @returns {Control} */
  const controlOf = (name) => {
    const field = properties[name];
    if (name === "type" && field.enum?.length === 1) return { element: null, read: () => field.enum[0] };
    const slot = { table, label: field.title ?? titleOf(name), value: value?.[name] ?? undefined };
    return control(field, name === "name" ? { ...slot, suggests } : slot);
  };
  const controls = Object.fromEntries(names.map((name) => [name, controlOf(name)]));
  const first = inSight.filter((name) => name in controls);
  const rest = names.filter((name) => !first.includes(name));
  /** @param {string[]} some */
  const grid = (some) =>
    h(
      "div",
      { class: "fields" },
      some.map((name) => controls[name].element),
    );
  const folds = first.length > 0 && rest.length > MOST_OPTIONAL_IN_SIGHT - first.length && rest.length > 1;
  return {
    element: folds
      ? [grid(first), h("details", {}, h("summary", {}, "More"), grid(rest))]
      : grid([...first, ...rest]),
    read: () => filled(names.map((name) => [name, controls[name].read()])),
  };
}

/** @param {Schema} schema @param {Slot} slot @returns {Control} */
function object(schema, slot) {
  const inSight = new Set([...(schema.required ?? []), ...slot.table.game.fieldsWith(schema, "x-prominent")]);
  const { element, read } = fields(schema, slot, [...inSight]);
  return { element: inputs.group(slot.label, element, schema.description), read };
}

/** @param {Schema} schema @param {Slot} slot @returns {Control} */
function map({ propertyNames, additionalProperties: values, description }, slot) {
  const keys = slot.table.game.plain(propertyNames ?? {}).enum;
  if (keys) {
    const properties = Object.fromEntries(keys.map((/** @type {string} */ key) => [key, values]));
    return object({ properties, description }, slot);
  }
  const items = { properties: { name: { type: "string" }, value: values } };
  const given = Object.entries(slot.value ?? {});
  // A null drops its key. It has no row, and outlasts an amendment.
  const dropped = given.filter(([, value]) => value === null);
  const value = given.flatMap(([name, value]) => (value === null ? [] : { name, value }));
  const { element, read } = list({ items, description }, { ...slot, value });
  /** @param {Fields} entry @returns {[string, unknown]} */
  const pair = ({ name = "", value = 0 }) => [name, value];
  return { element, read: () => filled([...dropped, ...(read() ?? []).map(pair)]) };
}

/** @param {Schema} schema @param {Slot} slot @returns {Control} */
function list({ items, description }, slot) {
  /** @type {Set<Control>} */
  const entries = new Set();
  const rows = h("div", { class: "stack" });
  let made = 0;

  /** @param {unknown} [value] */
  const add = (value) => {
    const label = `${slot.label} ${++made}`;
    const entry = control(items, { ...slot, label, value });
    const remove = () => {
      entries.delete(entry);
      row.remove();
      adder.focus();
      rows.dispatchEvent(new Event("input", { bubbles: true }));
    };
    const remover = button("×", remove, { class: "quiet", "aria-label": `Remove ${label}` });
    const row = h("div", { class: "item" }, h("div", { class: "stack" }, entry.element), remover);
    entries.add(entry);
    return rows.appendChild(row);
  };
  const addBlank = () => /** @type {HTMLElement | null} */ (add().querySelector("input, select"))?.focus();
  const adder = button("+ Add", addBlank, { class: "small", "aria-label": `Add to ${slot.label}` });

  for (const value of slot.value ?? []) add(value);
  const read = () => {
    const values = [...entries].map((entry) => entry.read()).filter((value) => value !== undefined);
    return values.length ? values : undefined;
  };
  return { element: inputs.group(slot.label, [rows, adder], description), read };
}

/** @param {Schema} schema @param {Slot} slot @returns {Control} */
function alternatives({ choices, description }, slot) {
  const [first, second] = choices;
  if (first.type === "string" && second.properties?.name) return named({ ...second, description }, slot);

  const { value } = slot;
  /** @param {Schema} choice */
  const tagOf = (choice) => choice.properties?.type?.enum?.[0];
  /** @param {Schema} choice */
  const fits = (choice) =>
    choice.type === (Array.isArray(value) ? "array" : typeof value) && tagOf(choice) === value.type;
  /** @type {Control[]} */
  const controls = choices.map((/** @type {Schema} */ choice) =>
    control(choice, { ...slot, value: fits(choice) ? value : undefined }),
  );
  /** @param {Schema} choice @param {number} index */
  const offer = (choice, index) => [
    String(index),
    titleOf(tagOf(choice) ?? (choice.type === "string" ? "by name" : "written out")),
  ];

  const picker = select(choices.map(offer), String(choices.findIndex(fits)));
  const shown = h("div", { class: "stack" }, controls[picker.selectedIndex].element);
  picker.oninput = () =>
    shown.replaceChildren(h("div", { class: "stack" }, controls[picker.selectedIndex].element));
  const element = h(
    "div",
    { class: "stack wide" },
    labelled(`${slot.label}: kind`, picker, description),
    shown,
  );
  return { element, read: () => controls[picker.selectedIndex].read() };
}

/** A thing that is taken from the catalogue if only its name is given. @param {Schema} schema @param {Slot} slot @returns {Control} */
function named(schema, { value, ...slot }) {
  const { element, read } = object(schema, {
    ...slot,
    value: typeof value === "string" ? { name: value } : value,
  });
  return {
    element,
    read() {
      const written = read();
      const bare = written?.name && Object.keys(written).length === 1 && written.name !== value?.name;
      return bare ? written.name : written;
    },
  };
}

/** @param {[string, unknown][]} entries */
function filled(entries) {
  const given = entries.filter(([, value]) => value !== undefined);
  return given.length ? Object.fromEntries(given) : undefined;
}
