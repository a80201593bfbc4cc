/** Controls for a picture's address and for a colour. */

import { button, h, labelled } from "../shared/dom.js";
import { announceChange } from "./inputs.js";

/** A colour input cannot be blank, so it rests on this. */
const NO_COLOUR = "#7f7f80";

/** @param {Schema} schema @param {Slot} slot @returns {Control} */
export function pictureInput({ description, pattern }, { label, value }) {
  const input = h("input", { value, inputmode: "url", autocomplete: "off", placeholder: "https://" });
  const read = () => input.value.trim() || undefined;
  const sample = h("div", { class: "sample" });
  const show = () => {
    const src = read();
    const image = h("img", { alt: `${label}, as it will show`, referrerpolicy: "no-referrer" });
    image.onerror = () => image.replaceWith(h("small", { class: "caution" }, "No picture loads from there."));
    // Only a finished address is loaded, and only one that the service would accept.
    if (src && new RegExp(pattern).test(src)) image.src = src;
    sample.replaceChildren(image.src && image);
  };
  input.onchange = show;
  show();
  return { element: h("div", { class: "picture" }, labelled(label, input, description), sample), read };
}

/** @param {Schema} schema @param {Slot} slot @returns {Control} */
export function colourInput({ description }, { label, value }) {
  /** @type {string | undefined} */
  let chosen;
  const picker = h("input", { type: "color" });
  const said = h("span", { class: "muted" });
  /** @param {string} [colour] */
  const choose = (colour) => {
    chosen = colour;
    picker.value = colour ?? NO_COLOUR;
    picker.toggleAttribute("data-blank", !colour);
    said.textContent = colour ?? "None";
    clearer.hidden = !colour;
  };
  const clear = () => {
    choose();
    picker.focus();
    announceChange(said);
  };
  const clearer = button("Clear", clear, { class: "small", "aria-label": `Clear ${label}` });
  picker.oninput = () => choose(picker.value);
  choose(value ?? undefined);
  const row = h("div", { class: "row ends" }, labelled(label, picker), said, clearer);
  return {
    element: h("div", { class: "field colour" }, row, h("small", {}, description)),
    read: () => chosen,
  };
}
