/** A control for any JSON Schema of a game's. Lists, maps and objects are built from those of their parts. */

import { h, labelled, select } from "../shared/dom.js";
import { titleOf } from "../shared/words.js";
import * as inputs from "./inputs.js";
import { colourInput, pictureInput } from "./looks.js";
import { rows } from "./rows.js";

const MOST_OPTIONAL_IN_SIGHT = 5;
/** A map with more possible keys than this has a row for each that is used, and not a field for all. */
const MOST_KEYS_IN_SIGHT = 15;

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
  if (schema["x-input"] === "picture") return pictureInput(schema, slot);
  if (schema["x-input"] === "colour") return colourInput(schema, slot);
  if (schema.enum) return inputs.enumInput(schema, slot);
  if (schema.properties) return schema.nullable ? optional(schema, slot) : object(schema, slot);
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
    const slot = { table, label: field.title ?? titleOf(name), value: value?.[name] };
    return called(name, control(field, name === "name" ? { ...slot, suggests } : slot));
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

/** The control, marked so that a refusal of its field leads to it. @template {Control} C @param {string} name @param {C} made */
export function called(name, made) {
  if (made.element instanceof HTMLElement) made.element.dataset.field = name;
  return made;
}

/** An object's fields. None that has a value is folded away. @param {Schema} schema @param {Slot} slot */
export function parts(schema, slot) {
  const wanted = [...(schema.required ?? []), ...slot.table.game.fieldsWith(schema, "x-prominent")];
  /** @param {string} name */
  const isSet = (name) => {
    const [value, usual] = [slot.value?.[name], schema.properties[name].default ?? null];
    return value !== undefined && JSON.stringify(value) !== JSON.stringify(usual);
  };
  const names = Object.keys(schema.properties);
  return fields(
    schema,
    slot,
    wanted.length ? names.filter((name) => wanted.includes(name) || isSet(name)) : names,
  );
}

/** @param {Schema} schema @param {Slot} slot @returns {Control} */
function object(schema, slot) {
  const { element, read } = parts(schema, slot);
  return { element: inputs.group(slot.label, element, schema.description), read };
}

/** An object that a tick adds or takes away. @param {Schema} schema @param {Slot} slot @returns {Control} */
function optional(schema, slot) {
  const { element, read } = parts(schema, slot);
  const [box, row] = inputs.tick(slot.label, Boolean(slot.value));
  const body = h("div", { class: "stack", hidden: !box.checked }, element);
  box.oninput = () => body.toggleAttribute("hidden", !box.checked);
  const blank = schema.required?.length ? undefined : {};
  return {
    element: inputs.group(row, body, schema.description),
    read: () => (box.checked ? (read() ?? blank) : undefined),
  };
}

/** @param {Schema} schema @param {Slot} slot @returns {Control} */
function map({ propertyNames, additionalProperties, description, "x-keys": usual = {} }, slot) {
  const { game } = slot.table;
  /** @type {string[] | undefined} */
  const keys = game.plain(propertyNames ?? {}).enum;
  /** @type {Schema} */
  const values = { ...game.plain(additionalProperties), title: undefined, nullable: false };
  if (keys && keys.length <= MOST_KEYS_IN_SIGHT && !values.properties) {
    return object({ properties: Object.fromEntries(keys.map((key) => [key, values])), description }, slot);
  }
  // A row has the key, and then a number or the fields of an object.
  const isFlat = values.properties && !values.properties.name;
  const name = keys ? { enum: keys } : { type: "string" };
  const blank = values.properties ? {} : 0;
  const items = {
    properties: { name, ...(isFlat ? values.properties : { value: { default: blank, ...values } }) },
  };
  const given = Object.entries(slot.value ?? {});
  // A null drops its key. It has no row, and outlasts an amendment.
  const dropped = given.filter(([, value]) => value === null);
  const value = given.flatMap(([name, value]) =>
    value === null ? [] : { name, ...(isFlat ? value : { value }) },
  );
  const offers = keys ? [] : Object.keys(usual);
  const { element, read } = rows(description, { ...slot, value }, (row) => control(items, row), offers);
  /** @param {Fields} entry @returns {[string, unknown]} */
  const pair = ({ name = "", ...rest }) => [name, isFlat ? rest : (rest.value ?? blank)];
  element.addEventListener("input", () => refuseRepeats(element));
  element.classList.toggle("pairs", !values.properties);
  return { element, read: () => filled([...dropped, ...(read() ?? []).map(pair)]) };
}

/** A map would silently keep only the last row of a name. @param {Element} map */
function refuseRepeats(map) {
  const found = map.querySelectorAll('[data-field="name"] :is(input, select)');
  const boxes = [.../** @type {NodeListOf<HTMLInputElement>} */ (found)];
  const names = boxes.map(({ value }) => value.trim());
  for (const [index, box] of boxes.entries()) {
    box.setCustomValidity(
      names[index] && names.indexOf(names[index]) < index ? "This is listed already." : "",
    );
  }
}

/** @param {Schema} schema @param {Slot} slot @returns {Control} */
function list({ items, description, minItems, maxItems }, slot) {
  if (!minItems || minItems !== maxItems) return rows(description, slot, (row) => control(items, row));
  const places = Array.from({ length: minItems }, (_, index) => String(index));
  const properties = Object.fromEntries(
    places.map((at) => [at, { ...items, title: `${slot.label} ${Number(at) + 1}` }]),
  );
  const { element, read } = object({ properties, description }, slot);
  return { element, read: () => read() && Object.values(read()) };
}

/** @param {Schema} schema @param {Slot} slot @returns {Control} */
function alternatives({ choices, description }, slot) {
  const [first, second] = choices;
  if (first.type === "string" && second.properties?.name) return named({ ...second, description }, slot);

  const value = slot.value ?? undefined;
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
