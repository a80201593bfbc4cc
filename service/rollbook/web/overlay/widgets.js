/** The overlay's widgets, which are drawn together because they share the screen. */

import { byId, patch } from "../shared/dom.js";
import { drawAwards } from "./awards.js";
import { drawOrder } from "./order.js";
import { drawRoll } from "./rolls.js";
import { drawSides } from "./sides.js";

/**
 * @typedef {object} Scene All that is on air.
 * @property {State} [state] Without one, the screen is blank.
 * @property {string[]} spotlight The characters who must have a card.
 * @property {import("./rolls.js").Announcement} [roll]
 * @property {Moment} [awards]
 */

const WIDGETS = ["party", "foes", "order", "rolls", "xp"];

/** Show the widgets that a list names, or all of them if there is no list. @param {string | null} list */
export function chooseWidgets(list) {
  const named = list?.toLowerCase().split(/[\s,]+/) ?? WIDGETS;
  const shown = WIDGETS.filter((widget) => named.includes(widget));
  for (const widget of WIDGETS) byId(widget).hidden = !shown.includes(widget);
  document.documentElement.classList.toggle("solo", shown.length === 1);
}

/** Each widget is fitted to the room that those before it have left. @param {Scene} scene */
export function draw({ state, spotlight, roll, awards }) {
  if (!state) {
    for (const widget of WIDGETS) patch(byId(widget));
    return;
  }
  drawOrder(state);
  drawAwards(awards);
  drawRoll(roll);
  drawSides(state, spotlight);
}
