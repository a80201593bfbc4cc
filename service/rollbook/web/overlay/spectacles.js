/** Which actions the overlay announces, and who is in them. */

import { blowsIn, calledCritical, rollsIn, subjectOf, verdictsOf } from "../shared/outcomes.js";
import { hasAwards } from "./awards.js";

/** The action to show for this one: a called critical's blow, a revealed roll, or itself. @param {Action} action */
export function toldFor(action) {
  return (action.kind === "reveal" ? subjectOf(action) : calledCritical(action)) ?? action;
}

/** Whether it takes back or changes what may be on air. @param {Action} action */
export function isCorrection(action) {
  return action.kind !== "play" && action.kind !== "reveal" && !calledCritical(action);
}

/** Whether it has dice or a verdict. The audience sees no dice of a closed NPC's attack. @param {Action} action */
export function isAnnounced(action) {
  return rollsIn(action.events).length > 0 || verdictsOf(action).length > 0;
}

/** @param {Action} action */
export function isSpectacle(action) {
  return isAnnounced(toldFor(action)) || hasAwards(action);
}

/** Whoever acts, is aimed at or is affected. @param {Moment} moment @returns {string[]} */
export function spotlightOf({ action, state }) {
  const { events, outcomes } = toldFor(action);
  // An NPC that the GM only prepares or edits, outside the fight, stays off the air.
  const fighting = new Set(state.lineup.map(({ character }) => character));
  const ids = [
    ...blowsIn(events).map(({ attacker }) => attacker),
    ...[...outcomes, ...rollsIn(events)].map(({ character }) => character),
    ...events.map(({ character }) => character).filter((id) => fighting.has(id)),
  ];
  return [...new Set(ids)].filter(Boolean);
}
