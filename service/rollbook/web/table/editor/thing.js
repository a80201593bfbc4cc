/** One thing on a sheet. It is either the catalogue's, whole, or written out with every number in sight. */

import { button, h, patch } from "../../shared/dom.js";
import { control, parts } from "../controls.js";
import { announceChange } from "../inputs.js";
import { ranks } from "./ranks.js";
import { entryCalled, entryOf, writtenOut } from "./shelves.js";

/**
 * @typedef {object} Holder The field that a thing stands in.
 * @property {Table} table
 * @property {string} label
 * @property {import("./shelves.js").Source} source
 * @property {() => Promise<Listed | string | undefined>} pick
 */

/**
 * @typedef {Control & {element: HTMLElement, name: () => string, take: (picked: Listed | string) => void}} Thing
 * @param {Holder} holder @param {any} value As the sheet has it, or undefined for a new one.
 * @param {() => void} remove @param {Child} [mark] @returns {Thing}
 */
export function thing({ table, label, source, pick }, value, remove, mark) {
  const numbers = ranks(table, source, value?.constructor === Object ? value : undefined);
  const [title, body, tools] = ["title", "stack", "row tools"].map((name) => h("div", { class: name }));
  const element = h("div", { class: "thing", role: "group" }, title, numbers.element, mark, tools, body);
  /** @type {Listed | undefined} */ let entry;
  /** @type {Control | undefined} */ let custom;

  const name = () => entry?.name ?? custom?.read()?.name ?? "";
  const draw = () => {
    const called = name() || label;
    /** @param {string} text @param {() => unknown} run @param {string} [spoken] */
    const tool = (text, run, spoken = text) =>
      button(text, run, { class: "small", "aria-label": `${spoken} ${called}`, "data-key": text });
    const namesake = !entry && name() && entryCalled(source, name());
    element.setAttribute("aria-label", called);
    patch(
      title,
      entry
        ? [
            h("b", {}, entry.name),
            " ",
            h("small", {}, entry.words),
            h("input", { type: "hidden", value: entry.name }),
          ]
        : [h("b", {}, "Your own"), " ", h("small", {}, "It has the numbers below, whatever its name.")],
    );
    patch(
      tools,
      namesake && tool("Use the catalogue's", () => take(namesake)),
      source.entries.length > 0 && tool("Swap", swap),
      entry && table.isGm && tool("Customise", customise),
      tool("×", remove, "Remove"),
    );
  };
  /** @param {Listed | undefined} listed @param {any} [own] What is written out, if it is not listed. */
  const become = (listed, own) => {
    entry = listed;
    custom = listed ? undefined : writing(table, source, own);
    body.replaceChildren(...(custom ? [h("div", { class: "stack" }, custom.element)] : []));
    numbers.follow(entry);
    draw();
  };
  /** @param {Listed | undefined} listed @param {any} [own] */
  const change = (listed, own) => {
    become(listed, own);
    const inputs = (custom ? body : element).querySelectorAll(
      "input[type=number], input:not([type]), button",
    );
    const [first] = /** @type {NodeListOf<HTMLElement>} */ (inputs);
    element.scrollIntoView({ block: "nearest" });
    first?.focus();
    if (first instanceof HTMLInputElement) first.select();
    announceChange(element);
  };
  /** @param {Listed | string} picked */
  const take = (picked) => {
    if (typeof picked !== "string") return change(picked);
    change(undefined, source.written.properties ? { name: picked } : [{ name: picked }]);
  };
  const swap = async () => {
    const picked = await pick();
    if (picked !== undefined) take(picked);
  };
  const customise = () => entry && change(undefined, writtenOut(source, entry));

  body.oninput = draw;
  if (value !== undefined) become(entryOf(source, value), value);
  const read = () => {
    if (!source.own.length) return entry?.name ?? custom?.read();
    const base = entry ? { name: entry.name } : custom?.read();
    return base && { ...base, ...numbers.read() };
  };
  return { element, read, name, take };
}

/** @param {Table} table @param {import("./shelves.js").Source} source @param {any} value @returns {Control} */
function writing(table, { written, own }, value) {
  if (!written.properties) return control(written, { table, label: "Pieces", value });
  const listed = Object.entries(written.properties).filter(([name]) => !own.includes(name));
  return parts({ ...written, properties: Object.fromEntries(listed) }, { table, label: "", value });
}
