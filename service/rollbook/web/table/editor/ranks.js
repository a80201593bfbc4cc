/** The numbers that a sheet gives a thing from the catalogue, such as a rank and how it is shared out. */

import { h, labelled } from "../../shared/dom.js";
import { titleOf } from "../../shared/words.js";
import { called, control } from "../controls.js";

/**
 * `follow` is told which entry the thing is, or undefined while it is written out.
 * @param {Table} table @param {import("./shelves.js").Source} source @param {Fields} [thing]
 * @returns {Control & {follow: (entry?: Listed) => void}}
 */
export function ranks(table, { written, own, shelves }, thing = {}) {
  const schemas = Object.fromEntries(own.map((name) => [name, table.game.plain(written.properties[name])]));
  /** @param {string} name */
  const controlOf = (name) => {
    const { title = titleOf(name), examples, description, ...schema } = schemas[name];
    const value = thing[name] ?? examples?.[0] ?? schema.default;
    return called(name, control(schema, { table, label: title, value }));
  };
  const controls = Object.fromEntries(own.map((name) => [name, controlOf(name)]));
  const shares = own.flatMap((name) => {
    const hint = schemas[name]["x-share"];
    return hint
      ? { ...share(controls[hint.of], controls[name], hint.rest), shelf: shelves[hint.named_on] ?? [] }
      : [];
  });
  return {
    element:
      own.length > 0 &&
      h(
        "div",
        { class: "ranks" },
        own.map((name) => controls[name].element),
        shares.map(({ rest }) => rest),
      ),
    read: () => Object.fromEntries(own.map((name) => [name, controls[name].read()])),
    follow(entry) {
      for (const { show, shelf } of shares) {
        show(!entry || shelf.some((other) => Object.values(other.written).includes(entry.name)));
      }
    },
  };
}

/** A field for the rest of a number that is shared out. Typing in any of the three keeps the sum.
 * @param {Control} whole @param {Control} part @param {string} title */
function share(whole, part, title) {
  const restInput = h("input", { type: "number" });
  const rest = labelled(title, restInput);
  const [wholeInput, partInput] = [whole, part].map(inputOf);
  /** @param {HTMLInputElement} from @param {HTMLInputElement} to */
  const balance = (from, to) => {
    to.value = String(Number(wholeInput.value) - Number(from.value));
  };
  wholeInput.oninput = partInput.oninput = () => balance(partInput, restInput);
  restInput.oninput = () => balance(restInput, partInput);
  balance(partInput, restInput);
  /** @param {boolean} matters */
  const show = (matters) => {
    rest.hidden = /** @type {HTMLElement} */ (part.element).hidden = !matters && !part.read();
  };
  return { rest, show };
}

/** @param {Control} made */
function inputOf({ element }) {
  return /** @type {HTMLInputElement} */ (/** @type {HTMLElement} */ (element).querySelector("input"));
}
