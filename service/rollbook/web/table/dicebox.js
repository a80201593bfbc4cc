/** Rolling any dice, and choosing how this seat's rolls are made. */

import { byId, h, labelled, select } from "../shared/dom.js";
import { form } from "../shared/submitting.js";
import { tick } from "./inputs.js";
import { mayEnterFaces, play } from "./sending.js";

/** @type {[string, string][]} */
const AUDIENCES = [
  ["public", "Everyone"],
  ["private", "GM and roller"],
  ["gm", "GM only"],
];

/** @param {Table} table */
export function mountDiceBox(table) {
  if (!table.canAct) return;
  const dice = h("input", {
    "aria-label": "Dice",
    placeholder: "2d6+3",
    required: true,
    autocomplete: "off",
    autocapitalize: "off",
  });
  const roll = () => {
    // A sheet's numbers, such as @strength, are those of the character in hand.
    const character = dice.value.includes("@") && table.controls(table.actor) && table.actor;
    return play(table, { type: "roll", dice: dice.value, character: character || undefined });
  };

  const [physical, physicalRow] = tick("Physical dice", false);
  const audience = select(AUDIENCES, "public");
  physical.onchange = audience.onchange = () => {
    table.rolling = { physical: physical.checked, visibility: audience.value };
    table.changed();
  };

  const entering = h("div", {}, physicalRow);
  const manner = h("div", { class: "row apart inline" }, labelled("Seen by", audience), entering);
  byId("dice").append(form(dice, "Roll", roll), manner);
  table.follow(() => {
    entering.hidden = !mayEnterFaces(table);
  });
}
