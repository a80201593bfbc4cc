/** A whole sheet's controls, in parts: who it is, what most characters fill in, and the rest folded away. */

import { h } from "../../shared/dom.js";
import { titleOf } from "../../shared/words.js";
import { called, control } from "../controls.js";
import { group } from "../inputs.js";
import { keysOf, scores } from "./scores.js";
import { same, sourceOf } from "./shelves.js";
import { things } from "./things.js";

const FLAGS = ["npc", "open", "hidden"];
const LOOKS = ["portrait", "colour"];

/** @typedef {{element: HTMLElement, read: () => Fields, show: (built: Character) => void}} SheetControls */

/** A template's schema has the sheet's defaults, which the commands' leave out. @param {Table} table */
export function sheetSchema({ game }) {
  return game.plain(game.schemaOf("define").properties.templates.items);
}

/**
 * `read` gives every field that this seat may set, with its default where it is blank. `show` is told
 * the character that the sheet would make.
 * @param {Table} table @param {Record<string, Listed[]>} shelves @param {Fields} sheet
 * @param {Child} [beside] Shown beside the name.
 * @returns {SheetControls}
 */
export function sheetControls(table, shelves, sheet, beside) {
  const { properties, required } = sheetSchema(table);
  /** @type {Record<string, Schema>} */
  const schemas = {};
  for (const [name, field] of Object.entries(properties)) {
    const schema = table.game.plain(field);
    const isOffered = table.isGm || !(schema["x-gm-only"] || FLAGS.includes(name));
    if (isOffered) schemas[name] = { ...schema, title: field.title ?? titleOf(name) };
  }
  const controls = controlsOf(table, schemas, shelves, sheet);
  /** @param {string[]} names */
  const elements = (names) => names.map((name) => controls[name]?.element);
  /** @param {string} name */
  const isWanted = (name) =>
    required.includes(name) || (schemas[name]["x-prominent"] && (sheet.npc || !schemas[name]["x-gm-only"]));
  /** @param {string} name */
  const isSet = (name) => name in sheet && !same(sheet[name], schemas[name].default);
  /** @param {string} name */
  const headingOf = (name) => {
    const { title, "x-heading": heading } = schemas[name];
    if (LOOKS.includes(name)) return "Portrait and colour";
    return (
      heading ??
      (controls[name].element instanceof HTMLFieldSetElement ? title : isWanted(name) ? "" : "More")
    );
  };
  /** @param {[string, string[]]} part */
  const partOf = ([heading, names]) => {
    const alone = names.length === 1 && schemas[names[0]].title === heading;
    const content = alone ? elements(names) : group(heading, h("div", { class: "fields" }, elements(names)));
    const shown =
      names.some(isWanted) || (alone && schemas[names[0]].nullable && schemas[names[0]].properties);
    if (shown) return h("div", { class: "part" }, content);
    return h("details", { class: "part", open: names.some(isSet) }, h("summary", {}, heading), content);
  };

  const rest = Object.keys(schemas).filter(
    (name) => controls[name].element && !["name", ...FLAGS].includes(name),
  );
  // What only the GM gives, and gives to most NPCs, heads an NPC's sheet.
  const leading = rest.filter(
    (name) => isWanted(name) && schemas[name]["x-gm-only"] && !schemas[name]["x-heading"],
  );
  const looks = rest.filter((name) => LOOKS.includes(name));
  /** @type {Map<string, string[]>} */
  const parts = new Map();
  for (const name of new Set([...looks, ...leading, ...rest])) {
    parts.set(headingOf(name), [...(parts.get(headingOf(name)) ?? []), name]);
  }
  const element = h(
    "div",
    { class: "parts" },
    h("div", { class: "fields who" }, controls.name.element, beside, elements(parts.get("") ?? [])),
    table.isGm && h("div", { class: "flags" }, elements(FLAGS)),
    [...parts].filter(([heading]) => heading).map(partOf),
  );
  const read = () =>
    Object.fromEntries(
      Object.keys(schemas).map((name) => [name, controls[name].read() ?? schemas[name].default]),
    );
  /** @param {Character} built */
  const show = ({ bars = [] }) => {
    for (const [name, { "x-maximum-of": bar }] of Object.entries(schemas)) {
      const maximum = bars.find((each) => each.name === bar)?.maximum ?? 0;
      if (bar)
        element.querySelector(`[data-field="${name}"] input`)?.setAttribute("placeholder", String(maximum));
    }
  };
  return { element, read, show };
}

/** A field that marks some of another's things has no element: its ticks stand on those things.
 * @param {Table} table @param {Record<string, Schema>} schemas @param {Record<string, Listed[]>} shelves
 * @param {Fields} sheet */
function controlsOf(table, schemas, shelves, sheet) {
  /** @type {Record<string, Control>} */
  const controls = {};
  for (const [name, schema] of Object.entries(schemas)) {
    const slot = { table, label: schema.title, value: sheet[name] ?? schema.default ?? undefined };
    const source = sourceOf(table, schema, shelves);
    if (source) {
      const marker = Object.keys(schemas).find((other) => schemas[other]["x-marks"] === name);
      const marks = marker ? { label: schemas[marker].title, names: sheet[marker] ?? null } : undefined;
      const made = things(source, slot, schema.description, marks);
      controls[name] = called(name, made);
      if (marker) controls[marker] = { element: null, read: made.marked };
    } else
      controls[name] ??= called(name, keysOf(table, schema) ? scores(schema, slot) : control(schema, slot));
  }
  return controls;
}
