/** The table as it stood at one moment, and the action that brought it there. */

import { card } from "../shared/cards.js";
import { byId, h, patch } from "../shared/dom.js";
import { calledCritical, rollsIn } from "../shared/outcomes.js";
import { telling } from "../shared/telling.js";

const WHEN = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });
/** An action with more letters than this is set in smaller type. */
const LONG_TEXT = 400;
const MOST_IN_A_COLUMN = 6;

/** The seq of the action on show. @type {number | undefined} */
let shown;

/** @param {import("./playhead.js").Frame} frame */
export function drawScene({ state, action, reel, stretch }) {
  const everyone = Object.values(state.characters);
  const involved = involvedIn(action);
  const cards = (/** @type {boolean} */ npcs) =>
    everyone
      .filter(({ npc }) => npc === npcs)
      .map((character) => card(character, state, { "data-involved": involved.has(character.id) }));
  patch(byId("party"), cards(false));
  patch(byId("foes"), cards(true));

  const { encounter, agenda, time } = state;
  const hint = stretch.last ? "Press Play, or step with the arrow keys." : "Nothing has happened yet.";
  const setting = encounter ? [encounter.name, `Round ${encounter.round}`, agenda.phase] : [time];
  patch(
    byId("action"),
    h(
      "div",
      { class: "row apart", "data-key": "heading" },
      h("h2", { class: "eyebrow" }, setting.filter(Boolean).join(" · ")),
      action && h("small", { class: "byline" }, byline(action)),
    ),
    action ? telling(action, state) : h("p", { class: "muted" }, hint),
  );
  byId("action").toggleAttribute("data-long", (action?.text.length ?? 0) > LONG_TEXT);
  // The widest that the roster gets in this reel, so that stepping does not move the controls.
  const crowd = Math.max(...[reel.opening, ...reel.moments.map((moment) => moment.state)].map(headcount));
  byId("replay").toggleAttribute("data-crowded", crowd > MOST_IN_A_COLUMN);
  if (action?.seq !== shown) bringIntoSight();
  shown = action?.seq;
}

/** @param {State} state */
function headcount({ characters }) {
  return Object.keys(characters).length;
}

/** Those who rolled, struck or were struck, or whom a revision changed. @param {Action} [action] */
function involvedIn(action) {
  if (!action) return new Set();
  const { events, outcomes } = calledCritical(action) ?? action;
  return new Set([
    ...(action.kind === "play" ? [] : Object.keys(action.changes?.characters ?? {})),
    ...outcomes.map(({ character }) => character),
    ...rollsIn(events).map(({ character }) => character),
    ...events.map(({ attacker }) => attacker),
  ]);
}

/** Only the panels scroll, never the page. */
function bringIntoSight() {
  byId("action").scrollTop = 0;
  const roster = byId("roster");
  const first = roster.querySelector("[data-involved]");
  if (!first) return;
  const [frame, { top, bottom }] = [roster.getBoundingClientRect(), first.getBoundingClientRect()];
  roster.scrollTop += Math.min(top - frame.top, Math.max(0, bottom - frame.bottom));
}

/** @param {Action} action */
function byline(action) {
  const isCorrection = action.kind !== "play" && !calledCritical(action);
  const parts = [`Action ${action.seq}`, isCorrection && "a correction", action.actor.name];
  return [...parts, WHEN.format(new Date(action.at))].filter(Boolean).join(" · ");
}
