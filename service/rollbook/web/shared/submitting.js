/** A form with one button, and a place for what went wrong. */

import { h } from "./dom.js";
import { explained, showField } from "./faults.js";

/**
 * A form that is sent once at a time, and shows why if that fails, until it is changed.
 * @param {Child} fields @param {string} verb @param {() => Promise<unknown>} submit
 * @param {Child} [status] Shown beside the button, which stays in sight in a long form.
 */
export function form(fields, verb, submit, status) {
  const fault = h("p", { class: "fault", role: "alert" });
  let busy = false;
  /** @param {SubmitEvent} event */
  const onsubmit = async (event) => {
    event.preventDefault();
    if (busy) return;
    busy = true;
    fault.textContent = "";
    try {
      await submit();
    } catch (error) {
      fault.textContent = explained(error);
      showField(element, error);
    }
    busy = false;
  };
  // The first click of a double click may have been answered before the second comes, and so may a held Enter.
  const button = h(
    "button",
    { class: "primary", onclick: (/** @type {MouseEvent} */ click) => click.detail < 2 },
    verb,
  );
  const footer = h("div", { class: "footer stack" }, status, fault, button);
  const element = h("form", { class: "stack", onsubmit }, fields, footer);
  element.addEventListener("input", () => fault.replaceChildren());
  element.addEventListener("keydown", (event) => {
    if (event.repeat && event.key === "Enter" && !(event.target instanceof HTMLTextAreaElement))
      event.preventDefault();
  });
  return element;
}
