/** What came of an action, read from the events that all games share. */

import { nameOf } from "./words.js";

/** @typedef {{word: string, tone: "critical" | "hit" | "miss" | "success" | "failure"}} Verdict */

/** @param {GameEvent} event */
export function isVerdict(event) {
  return ["hit", "missed", "tested"].includes(event.type);
}

/** @param {GameEvent[]} events */
export function rollsIn(events) {
  return events.filter(({ type }) => type === "rolled");
}

/** The most telling outcome, if there is one. @param {GameEvent[]} events @returns {Verdict | undefined} */
export function verdictOf(events) {
  const verdicts = events.filter(isVerdict);
  if (verdicts.some(({ critical }) => critical)) return { word: "Critical", tone: "critical" };
  if (verdicts.some(({ type }) => type === "hit")) return { word: "Hit", tone: "hit" };
  if (verdicts.some(({ type }) => type === "missed")) return { word: "Miss", tone: "miss" };
  if (verdicts.length !== 1) return undefined;
  return verdicts[0].success ? { word: "Success", tone: "success" } : { word: "Failure", tone: "failure" };
}

/** Such as "Jak → Ace". @param {GameEvent[]} events @param {State} state */
export function castOf(events, state) {
  const blows = events.filter(({ type }) => type === "hit" || type === "missed");
  /** @param {(string | null)[]} ids */
  const names = (ids) => [...new Set(ids)].map((id) => nameOf(state, id)).join(", ");
  if (!blows.length) return names(rollsIn(events).flatMap(({ character }) => character ?? []));
  return `${names(blows.map(({ attacker }) => attacker))} → ${names(blows.map(({ target }) => target))}`;
}

/** Wounds, healing and health, each in a few words. @param {GameEvent[]} events @param {State} state */
export function tollOf(events, state) {
  return events.flatMap(({ type, character, amount, health }) => {
    if (type === "wounded") return `${nameOf(state, character)} takes ${amount || "no harm"}`;
    if (type === "healed") return `${nameOf(state, character)} heals ${amount}`;
    return type === "health_changed" ? `${nameOf(state, character)} is ${health}` : [];
  });
}

/** The attack as it now stands, if this action amends one and leaves it critical. @param {Action} action */
export function calledCritical({ kind, events, revised }) {
  if (kind !== "amend") return undefined;
  const amended = /** @type {Action[]} */ (revised).find(({ seq }) => seq === events[0].seq);
  return amended && verdictOf(amended.events)?.tone === "critical" ? amended : undefined;
}

/** An action's text without the sentences that tell its rolls, for when the dice are drawn beside it.
 * @param {Action} action @param {State} state */
export function proseOf({ text, events }, state) {
  let prose = `${text} `;
  for (const { character, dice, purpose } of rollsIn(events)) {
    const roller = character ? `${nameOf(state, character)} rolls` : "Rolled";
    const opening = `${roller} ${dice}${purpose ? ` (${purpose})` : ""}`;
    const start = prose.indexOf(opening);
    const end = prose.indexOf(". ", start + opening.length);
    if (start >= 0 && end >= 0) prose = prose.slice(0, start) + prose.slice(end + 2);
  }
  return prose.trim();
}
