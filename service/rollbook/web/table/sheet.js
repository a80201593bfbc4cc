/** The sheet of the character in hand, in the service's words, with the controls that change it. */

import { byId, h, patch } from "../shared/dom.js";
import { barControls } from "./bars.js";
import { figure } from "./odds.js";
import { coalesced } from "./pacing.js";
import { rulings } from "./rulings.js";

const LONGEST_IN_COLUMNS = 30;

/** @typedef {{title: string, figures: boolean, entries: {label: string, value: string}[]}} Section */

/** @param {Table} table */
export function mountSheet(table) {
  /** The sections in hand, and the character and the moment that they are for. */
  let held = { actor: "", mark: "", sections: /** @type {Section[]} */ ([]) };

  const draw = () => {
    const character = table.characters.find(({ id }) => id === table.actor);
    const sections = held.actor === table.actor ? held.sections : [];
    patch(byId("sheet"), character ? sheet(table, character, sections) : table.isGm && welcome());
  };
  const ask = coalesced(async () => {
    const { actor, state } = table;
    if (!actor || (held.actor === actor && held.mark === state.mark)) return;
    held = { actor, mark: state.mark, sections: (await table.about(actor, "sheet")).sections };
    draw();
  });
  table.follow(() => {
    draw();
    ask();
  });
}

function welcome() {
  const steps =
    "Add the party and their foes, then start an encounter. Links has the players' seats and the overlay.";
  return [h("h2", {}, "An empty table"), h("p", { class: "muted" }, steps)];
}

/** @param {Table} table @param {Character} character @param {Section[]} sections */
function sheet(table, character, sections) {
  return [
    h(
      "div",
      { class: "row apart", "data-key": "heading" },
      h("h2", { class: "eyebrow" }, `${character.name}: sheet`),
      rulings(table, character),
    ),
    barControls(table, character),
    h("div", { class: "sections", "data-key": "sections" }, sections.map(section)),
  ];
}

/** @param {Section} section */
function section({ title, figures, entries }) {
  const items = entries.map(({ label, value }) =>
    h("li", {}, figures ? figure(value, label) : [h("b", {}, label), " ", h("span", {}, value)]),
  );
  const brief = entries.every(({ value }) => value.length <= LONGEST_IN_COLUMNS);
  const kind = figures ? "numbers" : brief ? "entries brief" : "entries";
  return [h("h3", {}, title), h("ul", { class: kind }, items)];
}
