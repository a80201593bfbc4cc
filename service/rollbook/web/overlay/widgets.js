/** What the overlay draws. Each list is cut to what fits on a stream. */

import { card, crest, DOWN } from "../shared/cards.js";
import { rollRows } from "../shared/dice.js";
import { byId, h, patch } from "../shared/dom.js";
import { lineup } from "../shared/fight.js";
import { castOf, isVerdict, rollsIn, tollOf, verdictOf } from "../shared/outcomes.js";
import { stamp } from "../shared/telling.js";
import { nameOf, signed } from "../shared/words.js";

export const WIDGETS = ["party", "foes", "order", "rolls", "xp"];

const MOST = { cards: 6, roomyCards: 4, order: 8, rolls: 5, toll: 3, awards: 4 };
const FLINCH = {
  transform: [0, -0.35, 0.3, -0.15, 0].map((rem) => `translateX(${rem}rem)`),
  filter: ["brightness(1.9)", "none"],
};

/** @param {State | undefined} state */
export function drawState(state) {
  const party = Object.values(state?.characters ?? {}).filter(({ npc }) => !npc);
  const foes = (state ? lineup(state) : []).map(({ character }) => character).filter(({ npc }) => npc);
  patch(byId("party"), state && cards(party, state));
  patch(byId("foes"), state && cards(foes, state));
  patch(byId("order"), state?.encounter && order(state));
}

/** When there are too many, the fallen make room. @param {Character[]} characters @param {State} state */
function cards(characters, state) {
  const standingFirst = [...characters].sort(
    (a, b) => Number(a.severity >= DOWN) - Number(b.severity >= DOWN),
  );
  const kept = standingFirst.slice(0, MOST.cards);
  const shown = characters.filter((character) => kept.includes(character));
  const look = { class: shown.length > MOST.roomyCards ? "card compact" : "card" };
  return [shown.map((character) => card(character, state, look)), more(characters.length - shown.length)];
}

/** @param {number} count */
function more(count) {
  return count > 0 && h("span", { class: "more" }, `+${count} more`);
}

/** @param {State} state */
function order(state) {
  const everyone = lineup(state);
  const turn = everyone.findIndex(({ active }) => active);
  const first = Math.max(0, Math.min(turn - 1, everyone.length - MOST.order));
  const places = everyone.slice(first, first + MOST.order).map(({ character, active }) => {
    const marks = {
      "data-key": character.id,
      "data-active": active,
      "data-down": character.severity >= DOWN,
    };
    return h("li", marks, crest(character, state), h("span", {}, character.name));
  });
  return h(
    "div",
    { class: "banner" },
    h("p", { class: "round" }, h("small", {}, "Round"), h("b", {}, state.encounter?.round)),
    h(
      "div",
      {},
      h("p", { class: "phase" }, state.agenda.phase),
      h("ol", { "data-sole": state.agenda.active.length === 1 }, places),
    ),
    more(everyone.length - places.length),
  );
}

/**
 * With only the dice on show, the rolls that follow the verdict wait too: a damage roll would give it away.
 * @param {Moment | undefined} moment @param {"dice" | "outcome"} [beat]
 */
export function drawRoll(moment, beat) {
  if (!moment) return patch(byId("rolls"));
  const { action, state } = moment;
  const settled = beat === "outcome";
  const rolls = rollsIn(action.events);
  const verdictAt = action.events.findIndex(isVerdict);
  const early = verdictAt < 0 ? rolls.length : rollsIn(action.events.slice(0, verdictAt)).length;
  const verdict = settled ? verdictOf(action) : undefined;
  const toll = settled ? tollOf(action, state) : [];
  patch(
    byId("rolls"),
    h(
      "div",
      { class: "throw", "data-key": action.seq, "data-beat": beat, "data-tone": verdict },
      h(
        "div",
        { class: "cast" },
        h("b", {}, castOf(action.events, state) || action.actor?.name),
        stamp(verdict),
      ),
      rollRows(rolls, state).slice(0, settled ? MOST.rolls : Math.min(early, MOST.rolls)),
      settled && more(rolls.length - MOST.rolls),
      toll.length > 0 &&
        h(
          "div",
          { class: "toll" },
          toll
            .slice(0, MOST.toll)
            .map(({ name, fate }) => h("p", {}, h("span", {}, name), " ", h("span", {}, fate))),
          more(toll.length - MOST.toll),
        ),
    ),
  );
}

/** @param {Action} action */
function gainsIn({ events }) {
  return events.filter(({ type }) => type === "xp_awarded");
}

/** @param {Action} action */
function milestonesIn({ outcomes }) {
  return outcomes.flatMap(({ character, milestones = [] }) =>
    milestones.map((words) => ({ character, words })),
  );
}

/** @param {Action} action */
export function hasAwards(action) {
  return gainsIn(action).length > 0 || milestonesIn(action).length > 0;
}

/** Each milestone has a notice of its own, and equal awards share one. @param {Moment | undefined} moment */
export function drawAwards(moment) {
  if (!moment) return patch(byId("xp"));
  const { action, state } = moment;
  const gains = gainsIn(action);
  /** @param {string} kind @param {string} headline @param {(string | null)[]} ids @param {string} [reason] */
  const notice = (kind, headline, ids, reason) =>
    h(
      "p",
      { class: kind, "data-key": `${action.seq} ${headline} ${ids}` },
      h("b", {}, headline),
      h("span", { class: "name" }, ids.map((id) => nameOf(state, id)).join(", ")),
      reason && h("small", {}, reason),
    );
  const notices = [
    ...[...new Set(gains.map(({ amount }) => amount))].map((amount) => {
      const alike = gains.filter((gain) => gain.amount === amount);
      return notice(
        "award",
        `${signed(amount)} XP`,
        alike.map(({ character }) => character),
        alike[0].reason,
      );
    }),
    ...milestonesIn(action).map(({ character, words }) => notice("award milestone", words, [character])),
  ];
  patch(byId("xp"), notices.slice(0, MOST.awards), more(notices.length - MOST.awards));
}

/** The cards of those who were hit flinch. @param {Action} action */
export function drawBlows({ events }) {
  const struck = events.filter(({ type }) => type === "hit").map(({ target }) => target);
  for (const card of document.querySelectorAll(".card")) {
    if (struck.includes(card.getAttribute("data-key"))) card.animate(FLINCH, 450);
  }
}
