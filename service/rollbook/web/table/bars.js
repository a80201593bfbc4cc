/** The quick way to change a bar: a number, and buttons that take it away, add it, or set the bar to it. */

import { barFigures } from "../shared/cards.js";
import { toast } from "../shared/dialogs.js";
import { button, h } from "../shared/dom.js";
import { send } from "./sending.js";

/** @param {Table} table @param {Character} character */
export function barControls(table, { id, bars = [] }) {
  if (!bars.length || !table.mayChangeBars(id)) return null;
  const steppers = bars.map((bar) => stepper(table, id, bar));
  return h("div", { class: "steppers", "data-key": `bars ${id}` }, steppers);
}

/** @param {Table} table @param {string} character @param {import("../client.js").Bar} bar */
function stepper(table, character, bar) {
  /** @param {string} sign @param {string} label @param {(amount: number) => Fields} fields */
  const step = (sign, label, fields) => {
    /** @param {MouseEvent} event */
    const change = ({ currentTarget, detail }) => {
      // A redraw keeps the input that is on the page, so it is found from the button.
      const amount = /** @type {Element} */ (currentTarget).parentElement?.querySelector(
        "input",
      )?.valueAsNumber;
      if (amount === undefined || !Number.isInteger(amount)) return toast("Type a whole number.");
      // Quick clicks count down one at a time, but a double click takes a larger amount only once.
      if (detail > 1 && amount !== 1) return;
      return send(table, { type: "set_bar", character, bar: bar.name, ...fields(amount) });
    };
    return button(sign, change, { class: "small", "aria-label": label, title: label });
  };
  return h(
    "div",
    { class: "stepper", "data-key": bar.name },
    h("span", { class: "label", title: bar.name }, bar.name),
    barFigures(bar),
    step("−", `Lower ${bar.name}`, (amount) => ({ change: -amount })),
    h("input", { type: "number", value: 1, "aria-label": `Amount of ${bar.name}` }),
    step("+", `Raise ${bar.name}`, (amount) => ({ change: amount })),
    step("=", `Set ${bar.name}`, (value) => ({ value })),
  );
}
