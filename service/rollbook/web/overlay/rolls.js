/** The panel that announces an action: who acts on whom, the dice, and what became of each character. */

import { crest } from "../shared/cards.js";
import { rollRows } from "../shared/dice.js";
import { byId, h } from "../shared/dom.js";
import { blowsIn, isVerdict, rollsIn, tollOf, verdictOf } from "../shared/outcomes.js";
import { castLine, stamp, tollRow } from "../shared/telling.js";
import { countdown, fit, more } from "./fitting.js";

/**
 * @typedef {import("../shared/outcomes.js").Toll} Toll
 * @typedef {Moment & {beat: "dice" | "outcome", revealed: boolean}} Announcement
 */

const MOST = { rolls: 5, rows: 6, crests: 16 };

/** @type {Announcement | undefined} */
let shown;

/** @param {Announcement | undefined} announcement */
export function drawRoll(announcement) {
  const section = byId("rolls");
  const running = section.getAnimations({ subtree: true });
  fit(section, announcement ? drafts(announcement) : [() => null]);
  // Fitting it again may rebuild a die or a stamp, which has already landed.
  if (announcement === shown) {
    for (const animation of section.getAnimations({ subtree: true })) {
      if (!running.includes(animation)) animation.finish();
    }
  }
  shown = announcement;
}

/** Detail gives way in this order: type size, rolls past the third, a line for each target, and the other rolls.
 * @param {Announcement} announcement */
function drafts({ action, state, beat, revealed }) {
  const settled = beat === "outcome";
  // The rolls that follow the verdict wait for it: a damage roll would give it away.
  const verdictAt = settled ? -1 : action.events.findIndex(isVerdict);
  const due = rollsIn(verdictAt < 0 ? action.events : action.events.slice(0, verdictAt)).length;
  const verdict = settled ? verdictOf(action) : undefined;
  const toll = settled ? beyondHeading(tollOf(action, state), verdict) : [];

  /** @param {string} density @param {number} rolls @param {boolean} listed */
  const draft = (density, rolls, listed) => () =>
    h(
      "div",
      {
        class: "throw",
        "data-key": action.seq,
        "data-beat": beat,
        "data-tone": verdict,
        "data-density": density,
      },
      revealed && h("small", { class: "revealed" }, "Revealed"),
      h(
        "div",
        { class: "cast", "data-key": "cast" },
        castLine(action.events, state) || h("b", {}, action.actor?.name ?? "A secret roll"),
        stamp(verdict),
      ),
      trimmed(rollRows(rollsIn(action.events), state, blowsIn(action.events)).slice(0, due), rolls),
      settled && more(due - rolls, due - rolls > 1 ? "rolls" : "roll"),
      toll.length > 0 &&
        h("div", { class: "tolls", "data-key": "tolls" }, listed ? toll.map(tollRow) : tally(toll, state)),
    );
  const listed = toll.length <= MOST.rows;
  return [
    draft("roomy", MOST.rolls, listed),
    ...countdown(MOST.rolls, toll.length > 1 ? 3 : 1).map((rolls) => draft("compact", rolls, listed)),
    ...countdown(3, 1).map((rolls) => draft("compact", rolls, toll.length < 2)),
    draft("slim", 1, toll.length < 2),
    draft("slim", 0, false),
  ];
}

/** The last roll is kept with the first ones, since it is often the damage. @param {HTMLElement[]} rows @param {number} most */
function trimmed(rows, most) {
  return rows.length > most && most > 1
    ? [...rows.slice(0, most - 1), ...rows.slice(-1)]
    : rows.slice(0, most);
}

/** A lone verdict is stamped on the heading, and is not told twice. @param {Toll[]} toll @param {string} [verdict] */
function beyondHeading(toll, verdict) {
  if (!verdict || toll.flatMap(({ verdicts }) => verdicts).length > 1) return toll;
  return toll.filter(({ fate }) => fate).map((each) => ({ ...each, verdicts: [] }));
}

/** Each verdict with the crests of those who met it, for a crowd. @param {Toll[]} toll @param {State} state */
function tally(toll, state) {
  const rows = [...new Set(toll.flatMap(({ verdicts }) => verdicts))].map((verdict) => {
    const met = toll.filter(({ verdicts }) => verdicts.includes(verdict));
    const ids = met.flatMap(({ character, verdicts }) =>
      verdicts.flatMap((each) => (each === verdict ? [character] : [])),
    );
    const crests = [...new Set(ids)].flatMap((id) => {
      const [character, times] = [state.characters[id ?? ""], ids.filter((each) => each === id).length];
      return character
        ? h("span", { "data-key": id }, crest(character, state), times > 1 && `×${times}`)
        : [];
    });
    return h(
      "p",
      { class: "tally", "data-key": verdict },
      stamp(verdict),
      crests.slice(0, MOST.crests),
      more(crests.length - MOST.crests),
    );
  });
  const unjudged = toll.filter(({ verdicts }) => !verdicts.length);
  return [rows, unjudged.slice(0, 2).map(tollRow), more(unjudged.length - 2)];
}
