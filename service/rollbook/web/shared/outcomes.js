/** What came of an action, read from its `outcomes` and from the events that all games share. */

import { nameOf } from "./words.js";

/** @typedef {import("../client.js").Outcome} Outcome */

/** The most telling first. */
const ATTACK_VERDICTS = /** @type {const} */ (["critical", "hit", "miss"]);
const FATES = new Intl.ListFormat("en-GB");

/** @param {GameEvent} event */
export function isVerdict(event) {
  return ["hit", "missed", "tested"].includes(event.type);
}

/** @param {GameEvent[]} events */
export function rollsIn(events) {
  return events.filter(({ type }) => type === "rolled");
}

/** An attack's most telling verdict, or that of a lone test. @param {Action} action @returns {Outcome["verdict"]} */
export function verdictOf({ outcomes }) {
  const verdicts = outcomes.flatMap(({ verdict }) => verdict ?? []);
  const telling = ATTACK_VERDICTS.find((verdict) => verdicts.includes(verdict));
  return telling ?? (verdicts.length === 1 ? verdicts[0] : undefined);
}

/** Such as "Jak → Ace". @param {GameEvent[]} events @param {State} state */
export function castOf(events, state) {
  const blows = events.filter(({ type }) => type === "hit" || type === "missed");
  /** @param {(string | null)[]} ids */
  const names = (ids) => [...new Set(ids)].map((id) => nameOf(state, id)).join(", ");
  if (!blows.length) return names(rollsIn(events).flatMap(({ character }) => character ?? []));
  return `${names(blows.map(({ attacker }) => attacker))} → ${names(blows.map(({ target }) => target))}`;
}

/** What became of each character, in a few words. A miss is told where the action's verdict hides it.
 * @param {Action} action @param {State} state */
export function tollOf(action, state) {
  return action.outcomes.flatMap(({ character, verdict, damage, healing, health }) => {
    const fates = [
      verdict === "miss" && verdictOf(action) !== "miss" && "is missed",
      typeof damage === "number" && `takes ${damage || "no harm"}`,
      typeof healing === "number" && `heals ${healing}`,
      health && `is ${health}`,
    ].flatMap((fate) => fate || []);
    return fates.length ? { name: nameOf(state, character), fate: FATES.format(fates) } : [];
  });
}

/** The attack as it now stands, if this action amends one and leaves it critical. @param {Action} action */
export function calledCritical({ kind, events, revised }) {
  if (kind !== "amend") return undefined;
  const amended = /** @type {Action[]} */ (revised).find(({ seq }) => seq === events[0].seq);
  return amended && verdictOf(amended) === "critical" ? amended : undefined;
}
