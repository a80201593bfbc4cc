/** An action in full: who and what, each roll, and the words. */

import { rollRows } from "./dice.js";
import { h } from "./dom.js";
import { calledCritical, castOf, rollsIn, verdictOf } from "./outcomes.js";
import { capital } from "./words.js";

/** @param {string | undefined} verdict */
export function stamp(verdict) {
  return verdict && h("span", { class: "verdict", "data-tone": verdict }, capital(verdict));
}

/** A critical that was called afterwards is told as the blow that it made. @param {Action} action @param {State} state */
export function telling(action, state) {
  const told = calledCritical(action) ?? action;
  const cast = castOf(told.events, state);
  return h(
    "div",
    { class: "telling" },
    cast && h("div", { class: "cast", "data-key": "cast" }, h("b", {}, cast), stamp(verdictOf(told))),
    rollRows(rollsIn(told.events), state),
    told.prose && h("p", { class: "prose" }, told.prose),
  );
}
