/** Controls for single values. */

import { h, labelled, select } from "../shared/dom.js";
import { titleOf } from "../shared/words.js";
import { suggestionsFor } from "./suggestions.js";

const PARAGRAPH_LENGTH = 1000;

let lists = 0;

/** @param {Schema} schema @param {Slot} slot @returns {Control} */
export function textInput({ description, maxLength }, { table, label, suggests = [], value }) {
  const names = suggestionsFor(table, suggests);
  const list = names.length > 0 && h("datalist", { id: `names-${++lists}` }, names.map(option));
  const input =
    maxLength > PARAGRAPH_LENGTH
      ? h("textarea", { rows: 4 }, value)
      : h("input", { value, autocomplete: "off", list: list ? list.id : undefined });
  return {
    element: labelled(label, [input, list], description),
    read: () => input.value.trim() || undefined,
  };
}

/** @param {string} value */
function option(value) {
  return h("option", { value });
}

/** Blank stands for the default. Where null is something else, the default is typed in, and blank is null.
 * @param {Schema} schema @param {Slot} slot @returns {Control} */
export function numberInput({ description, default: usual, nullable }, { label, value }) {
  const blankIsNull = nullable && typeof usual === "number";
  const shown = blankIsNull && value === undefined ? usual : value;
  const input = h("input", {
    type: "number",
    step: "any",
    value: shown,
    placeholder: blankIsNull ? "none" : usual,
  });
  const read = () => {
    if (input.value === "") return blankIsNull || value === null ? null : undefined;
    return blankIsNull ? unless(usual, input.valueAsNumber) : input.valueAsNumber;
  };
  return { element: labelled(label, input, description), read };
}

/** A list of whole numbers on one line. Any other word is sent as typed, for the service to refuse.
 * @param {Schema} schema @param {Slot} slot @returns {Control} */
export function integersInput({ description }, { label, value }) {
  const input = h("input", { value: value?.join(" "), autocomplete: "off" });
  const read = () => {
    const words = input.value.split(/[\s,]+/).filter(Boolean);
    return words.length ? words.map((word) => (/^[-+]?\d+$/.test(word) ? Number(word) : word)) : undefined;
  };
  const hint = [description, "Put spaces between them."].filter(Boolean).join(" ");
  return { element: labelled(label, input, hint), read };
}

/** @param {Schema} schema @param {Slot} slot @param {[value: any, label: string][]} choices @returns {Control} */
export function choiceInput({ description, default: usual }, { label, value }, choices) {
  /** @type {typeof choices} */
  const offered = choices.some(([each]) => each === usual) ? choices : [[undefined, "—"], ...choices];
  const chosen = offered.findIndex(([each]) => each === (value ?? usual ?? undefined));
  const picker = select(
    offered.map(([, name], index) => [String(index), name]),
    String(chosen),
  );
  const read = () => unless(usual, offered[picker.selectedIndex][0]);
  return { element: labelled(label, picker, description), read };
}

/** @param {Schema} schema @param {Slot} slot @returns {Control} */
export function enumInput(schema, slot) {
  return choiceInput(
    schema,
    slot,
    schema.enum.map((/** @type {string} */ each) => [each, titleOf(String(each))]),
  );
}

/** Without a default or a value, leaving it alone is a third answer. @param {Schema} schema @param {Slot} slot @returns {Control} */
export function booleanInput(schema, slot) {
  const checked = slot.value ?? schema.default;
  if (typeof checked !== "boolean")
    return choiceInput(schema, slot, [
      [true, "Yes"],
      [false, "No"],
    ]);
  const [box, element] = tick(slot.label, checked);
  const hint = schema.description && h("small", {}, schema.description);
  return {
    element: h("div", { class: "field" }, element, hint),
    read: () => unless(schema.default, box.checked),
  };
}

/** @param {Schema} schema @param {Slot} slot @returns {Control} */
export function characterInput(schema, slot) {
  return choiceInput(schema, slot, charactersFor(slot));
}

/** @param {Slot} slot @returns {Control} */
export function charactersInput(slot) {
  /** @type {string[]} */
  const given = slot.value ?? [];
  const ticks = new Map(charactersFor(slot).map(([id, name]) => [id, tick(name, given.includes(id))]));
  const read = () => {
    // Dice are drawn in the order of the list, so those that were given keep theirs.
    const ids = [...new Set([...given, ...ticks.keys()])].filter((id) => ticks.get(id)?.[0].checked);
    return ids.length ? ids : undefined;
  };
  return {
    element: group(
      slot.label,
      h(
        "div",
        { class: "ticks" },
        [...ticks.values()].map(([, row]) => row),
      ),
    ),
    read,
  };
}

/** An old command may name someone who has since left. @param {Slot} slot @returns {[string, string][]} */
function charactersFor({ table, value }) {
  const named = [value ?? []].flat().map((id) => /** @type {[string, string]} */ ([id, id]));
  return [
    ...new Map([...named, ...table.characters.map(({ id, name }) => /** @type {const} */ ([id, name]))]),
  ];
}

/** @param {string} label @param {boolean} checked @returns {[HTMLInputElement, HTMLElement]} */
export function tick(label, checked) {
  const box = h("input", { type: "checkbox", checked });
  return [box, h("label", { class: "tick" }, box, label)];
}

/** @param {Child} label @param {Child} content @param {string} [hint] */
export function group(label, content, hint) {
  return h("fieldset", {}, h("legend", {}, label), hint && h("small", {}, hint), content);
}

/** @param {unknown} usual @param {unknown} value */
function unless(usual, value) {
  return value === usual ? undefined : value;
}

/** Tell the form of a change that was made with a button. @param {Element} element */
export function announceChange(element) {
  element.dispatchEvent(new Event("input", { bubbles: true }));
}
