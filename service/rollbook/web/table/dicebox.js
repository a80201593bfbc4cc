/** Rolling any dice, and choosing how this seat's rolls are made. */

import { byId, h } from "../shared/dom.js";
import { form } from "../shared/submitting.js";
import { tick } from "./inputs.js";
import { audienceField } from "./rolling.js";
import { mayEnterFaces, send } from "./sending.js";

/** @param {Table} table */
export function mountDiceBox(table) {
  if (!table.canAct) return;
  const { rolling } = table;
  const dice = h("input", {
    "aria-label": "Dice",
    placeholder: "2d6+3",
    required: true,
    autocomplete: "off",
    autocapitalize: "off",
  });
  const roll = () => {
    // A sheet's numbers, such as @strength, are those of the character in hand.
    const character = dice.value.includes("@") ? table.played?.id : undefined;
    return send(table, { type: "roll", dice: dice.value, character });
  };

  const [physical, physicalRow] = tick("Physical dice", false);
  physical.onchange = () => rolling.set({ physical: physical.checked });
  const [audience, audienceRow] = audienceField(rolling.visibility);
  audience.id = "audience";
  audience.onchange = () => rolling.set({ visibility: audience.value });

  const entering = h("div", {}, physicalRow);
  const manner = h("div", { class: "row apart" }, audienceRow, entering);
  byId("dice").append(form(dice, "Roll", roll), manner);
  table.follow(() => {
    entering.hidden = !mayEnterFaces(table);
    physical.checked = rolling.physical;
    audience.value = rolling.visibility;
    byId("dice").classList.toggle("secret", rolling.isSecret);
  });
}
