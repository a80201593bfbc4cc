/** An action in full: who and what, each roll, each verdict, and the words. */

import { rollRows } from "./dice.js";
import { h } from "./dom.js";
import { nameTag } from "./names.js";
import { arrow, blowsIn, calledCritical, rollsIn, sidesOf, tollOf, verdictOf } from "./outcomes.js";
import { asNamedIn, capital } from "./words.js";

/** A flex box drops a plain space that stands alone. */
const SPACE = "\u00a0";

/** @param {string | undefined} verdict */
export function stamp(verdict) {
  return verdict && h("span", { class: "verdict", "data-tone": verdict }, capital(verdict));
}

/** A name with the marks around it, which wrap as one. @param {string} name @param {string} before @param {string} after */
function party(name, before, after) {
  return h("span", { class: "party" }, before && `${before} `, nameTag(name), after);
}

/** Who acts on whom, or nothing if the action names nobody. @param {GameEvent[]} events @param {State} state */
export function castLine(events, state) {
  const { actors, targets, mutual } = sidesOf(events, state);
  /** @param {string[]} names @param {string} before @param {string} after */
  const side = (names, before, after) =>
    names.map((name, index) => party(name, index ? "" : before, index < names.length - 1 ? ", " : after));
  return (
    actors.length > 0 &&
    h("b", {}, side(actors, "", targets.length ? SPACE : ""), side(targets, arrow(mutual), ""))
  );
}

/** One character's fate and verdicts, beside its name. @param {import("./outcomes.js").Toll} toll */
export function tollRow({ name, by, verdicts, fate }) {
  return h(
    "p",
    { class: "toll" },
    h(
      "span",
      { class: "whom" },
      by && party(by, "", SPACE),
      party(name, by ? arrow(false) : "", SPACE),
      fate && h("span", { class: "fate" }, fate),
    ),
    verdicts.length > 0 && h("span", { class: "verdicts" }, verdicts.map(stamp)),
  );
}

/** A critical that was called afterwards is told as the blow that it made. @param {Action} action @param {State} now */
export function telling(action, now) {
  const told = calledCritical(action) ?? action;
  const state = asNamedIn(now, told);
  const [cast, verdict, rolls] = [castLine(told.events, state), verdictOf(told), rollsIn(told.events)];
  // The prose tells each one's fate.
  const judged = verdict ? [] : tollOf(told, state).filter(({ verdicts }) => verdicts.length);
  // Only the GM's view has the command.
  const silence = action.command ? "There is nothing to tell of it." : "Only the GM sees what happened.";
  return h(
    "div",
    { class: "telling" },
    cast && h("div", { class: "cast", "data-key": "cast" }, cast, stamp(verdict)),
    judged.map((toll) => tollRow({ ...toll, fate: "" })),
    rollRows(rolls, state, blowsIn(told.events)),
    told.prose
      ? h("p", { class: "prose" }, told.prose)
      : !rolls.length && h("p", { class: "muted" }, silence),
  );
}
