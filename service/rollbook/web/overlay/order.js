/** The banner with the round, its phase and the turn order. */

import { crest, DOWN } from "../shared/cards.js";
import { byId, h, patch } from "../shared/dom.js";
import { lineup } from "../shared/fight.js";
import { nameTag } from "../shared/names.js";
import { countdown, fit, more } from "./fitting.js";

const MOST_PLACES = 16;

/** Those whose turn is furthest off give up their names first, and then their places. @param {State} state */
export function drawOrder(state) {
  if (!state.encounter) return patch(byId("order"));
  const everyone = lineup(state);
  const turn = Math.max(
    0,
    everyone.findIndex(({ active }) => active),
  );
  const soonest = [...everyone.slice(turn), ...everyone.slice(0, turn)].sort(
    (a, b) =>
      Number(b.active) - Number(a.active) ||
      Number(a.character.severity >= DOWN) - Number(b.character.severity >= DOWN),
  );
  /** @param {number} placed @param {number} named */
  const draft = (placed, named) => () => {
    const places = everyone
      .filter((each) => soonest.indexOf(each) < placed)
      .map((each) => place(each, state, soonest.indexOf(each) < named));
    return banner(state, places, everyone.length - placed);
  };
  const most = Math.min(everyone.length, MOST_PLACES);
  fit(byId("order"), [
    draft(most, most),
    ...countdown(most - 1, 1).map((named) => draft(most, named)),
    ...countdown(most - 1, 1).map((placed) => draft(placed, 1)),
  ]);
}

/** @param {{character: Character, active: boolean}} entry @param {State} state @param {boolean} named */
function place({ character, active }, state, named) {
  const marks = { "data-key": character.id, "data-active": active, "data-down": character.severity >= DOWN };
  return h("li", marks, crest(character, state), named && nameTag(character.name));
}

/** @param {State} state @param {HTMLElement[]} places @param {number} unplaced */
function banner({ encounter, agenda }, places, unplaced) {
  return h(
    "div",
    { class: "banner" },
    h("p", { class: "round" }, h("small", {}, "Round"), h("b", {}, encounter?.round)),
    h(
      "div",
      {},
      h("p", { class: "phase" }, agenda.phase),
      h("ol", { "data-sole": agenda.active.length === 1 }, places),
    ),
    more(unplaced),
  );
}
