/** The cards of the party and of its foes. */

import { card, DOWN } from "../shared/cards.js";
import { byId } from "../shared/dom.js";
import { blowsIn } from "../shared/outcomes.js";
import { countdown, fit, more } from "./fitting.js";

/** The most cards on a side, unless more than that are in the spotlight. */
const MOST_CARDS = 12;
/** Each is barer than the last. The style sheet says what it gives up. */
const DENSITIES = ["roomy", "compact", "tight", "slim", "bare"];
const FLINCH = {
  transform: [0, -0.35, 0.3, -0.15, 0].map((rem) => `translateX(${rem}rem)`),
  filter: ["brightness(1.9)", "none"],
};

/** An NPC has a card while it is in the encounter or the spotlight. @param {State} state @param {string[]} spotlight */
export function drawSides(state, spotlight) {
  const present = new Set([...state.lineup.map(({ character }) => character), ...spotlight]);
  const party = Object.values(state.characters).filter(({ npc }) => !npc);
  const foes = [...present].map((id) => state.characters[id]).filter((character) => character?.npc);
  fit(byId("party"), drafts(party, state, spotlight), holdsItsBars);
  fit(byId("foes"), drafts(foes, state, spotlight), holdsItsBars);
}

/** @param {HTMLElement} card */
function holdsItsBars(card) {
  const bars = card.querySelector(".bars");
  return !bars || bars.scrollWidth <= bars.clientWidth;
}

/**
 * Cards shrink before any is left out. The fallen go first, and those in the spotlight last.
 * @param {Character[]} characters @param {State} state @param {string[]} spotlight
 */
function drafts(characters, state, spotlight) {
  /** @param {Character} character */
  const claims = ({ id, severity }) => [
    spotlight.includes(id),
    state.agenda.active.includes(id) || state.waiting_for.includes(id),
    severity < DOWN,
    true,
  ];
  const ranked = [...characters].sort((a, b) => claims(a).indexOf(true) - claims(b).indexOf(true));
  const most = Math.min(characters.length, Math.max(MOST_CARDS, spotlight.length));
  const wanted = Math.min(most, ranked.filter((each) => claims(each).slice(0, -1).includes(true)).length);
  /** @param {string} density @param {number} count */
  const draft = (density, count) => () => {
    const kept = ranked.slice(0, count);
    const shown = characters.filter((character) => kept.includes(character));
    const look = { class: ["card", ...DENSITIES.slice(1, DENSITIES.indexOf(density) + 1)].join(" ") };
    return [shown.map((character) => card(character, state, look)), more(characters.length - count)];
  };
  const least = Math.min(most, Math.max(1, wanted));
  return [
    draft("roomy", most),
    draft("compact", most),
    ...countdown(most, least).map((count) => draft("tight", count)),
    draft("slim", least),
    ...countdown(least, 1).map((count) => draft("bare", count)),
  ];
}

/** The cards of those who were hit flinch. @param {Action} action */
export function drawBlows({ events }) {
  const struck = blowsIn(events).flatMap(({ target, verdict }) => (verdict === "miss" ? [] : target));
  for (const card of document.querySelectorAll(".card")) {
    if (struck.includes(card.getAttribute("data-key") ?? "")) card.animate(FLINCH, 450);
  }
}
