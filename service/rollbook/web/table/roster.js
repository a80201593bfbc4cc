/** Everyone in the session, as cards. A player's own come first. */

import { card } from "../shared/cards.js";
import { button, byId, h, patch } from "../shared/dom.js";
import { addCharacter, unmade } from "./builder.js";

/** @param {Table} table */
export function mountRoster(table) {
  table.follow(() => patch(byId("roster"), side(table, false), side(table, true)));
}

/** @param {Table} table @param {boolean} npc */
function side(table, npc) {
  /** @param {Character} character */
  const isOwn = ({ id }) => Number(table.you.characters.includes(id));
  const members = table.characters
    .filter((character) => character.npc === npc)
    .sort((a, b) => isOwn(b) - isOwn(a));
  const mayAdd = table.isGm || (!npc && unmade(table).length > 0);
  if (!members.length && !mayAdd) return null;
  const add = button(npc ? "Add NPC" : "Add character", () => addCharacter(table, npc), { class: "small" });
  const cards = members.map((character) =>
    card(character, table.state, {
      type: "button",
      "aria-pressed": character.id === table.actor,
      onclick: () => table.pick(character.id),
    }),
  );
  return h(
    "div",
    { class: "side", "data-key": npc ? "npcs" : "party" },
    h("div", { class: "row apart" }, h("h2", { class: "eyebrow" }, npc ? "NPCs" : "Party"), mayAdd && add),
    h("div", { class: "cards" }, cards),
  );
}
