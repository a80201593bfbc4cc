/** An action in full: who and what, each roll, and the words. */

import { rollRows } from "./dice.js";
import { h } from "./dom.js";
import { calledCritical, castOf, proseOf, rollsIn, verdictOf } from "./outcomes.js";

/** @param {import("./outcomes.js").Verdict | undefined} verdict */
export function stamp(verdict) {
  return verdict && h("span", { class: "verdict", "data-tone": verdict.tone }, verdict.word);
}

/** A critical that was called afterwards is told as the blow that it made. @param {Action} action @param {State} state */
export function telling(action, state) {
  const told = calledCritical(action) ?? action;
  const [cast, prose] = [castOf(told.events, state), proseOf(told, state)];
  return h(
    "div",
    { class: "telling" },
    cast && h("div", { class: "cast", "data-key": "cast" }, h("b", {}, cast), stamp(verdictOf(told.events))),
    rollRows(rollsIn(told.events), state),
    prose && h("p", { class: "prose" }, prose),
  );
}
