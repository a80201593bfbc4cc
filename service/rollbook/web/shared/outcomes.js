/** What came of an action, read from its `outcomes` and from the events that all games share. */

import { nameOf } from "./words.js";

/**
 * @typedef {import("../client.js").Outcome} Outcome
 * @typedef {NonNullable<Outcome["verdict"]>} Verdict
 * @typedef {{attacker: string | null, target: string, verdict: Verdict}} Blow
 * @typedef {object} Toll What one attacker's blows did to a character, or what else became of it.
 * @property {string | null} character
 * @property {string} name
 * @property {string | undefined} by The attacker's name, where the action has several.
 * @property {Verdict[]} verdicts
 * @property {string} fate Such as "takes 13 and is hurt".
 */

/** More characters than this on one side of a heading are counted. */
const MOST_NAMED = 2;
const FATES = new Intl.ListFormat("en-GB");

/** @param {GameEvent} event */
export function isVerdict(event) {
  return ["hit", "missed", "tested"].includes(event.type);
}

/** @param {GameEvent[]} events */
export function rollsIn(events) {
  return events.filter(({ type }) => type === "rolled");
}

/** @param {GameEvent[]} events @returns {Blow[]} */
export function blowsIn(events) {
  return events
    .filter(({ type }) => type === "hit" || type === "missed")
    .map(({ type, attacker, target, critical }) => {
      const landed = critical ? "critical" : "hit";
      return { attacker, target, verdict: type === "hit" ? landed : "miss" };
    });
}

/** The verdict of each blow or, without blows, of each character's test. @param {Action} action */
export function verdictsOf({ events, outcomes }) {
  const blows = blowsIn(events);
  return (blows.length ? blows : outcomes).flatMap(({ verdict }) => verdict ?? []);
}

/** The verdict of the whole action. There is none if its blows or tests fared differently. @param {Action} action */
export function verdictOf(action) {
  const [first, ...others] = new Set(verdictsOf(action));
  return others.length ? undefined : first;
}

/**
 * The names in an action's heading: those who act, and those whom they aim at. It is `mutual` if two trade blows.
 * @param {GameEvent[]} events @param {State} state
 */
export function sidesOf(events, state) {
  /** @param {(string | null)[]} ids @param {string} noun */
  const side = (ids, noun) => {
    const distinct = [...new Set(ids)];
    return distinct.length > MOST_NAMED
      ? [`${distinct.length} ${noun}`]
      : distinct.map((id) => nameOf(state, id));
  };
  const blows = blowsIn(events);
  const rollers = rollsIn(events).flatMap(({ character }) => character ?? []);
  if (!blows.length) return { actors: side(rollers, "characters"), targets: [], mutual: false };
  const [attackers, targets] = [blows.map(({ attacker }) => attacker), blows.map(({ target }) => target)];
  const mutual = [attackers, targets, [...attackers, ...targets]].every((ids) => new Set(ids).size === 2);
  const kept = mutual ? 1 : blows.length;
  return {
    actors: side(attackers.slice(0, kept), "attackers"),
    targets: side(targets.slice(0, kept), "targets"),
    mutual,
  };
}

/** Such as "Jak → Ace". @param {GameEvent[]} events @param {State} state */
export function castOf(events, state) {
  const { actors, targets, mutual } = sidesOf(events, state);
  return [actors.join(", "), targets.join(", ")].filter(Boolean).join(` ${arrow(mutual)} `);
}

/** @param {boolean} mutual */
export function arrow(mutual) {
  return mutual ? "↔" : "→";
}

/** What became of each character, with the verdicts that were its own. @param {Action} action @param {State} state
 * @returns {Toll[]} */
export function tollOf({ events, outcomes }, state) {
  const blows = blowsIn(events);
  const several = blows.some(({ attacker }) => attacker !== blows[0].attacker);
  return outcomes.flatMap((outcome) => {
    const { character, verdict } = outcome;
    const own = { character, name: character === null ? "The roll" : nameOf(state, character) };
    const [met, fate] = [blows.filter(({ target }) => target === character), fateOf(outcome)];
    if (!met.length)
      return verdict || fate ? { ...own, by: undefined, verdicts: verdict ? [verdict] : [], fate } : [];
    return [...new Set(met.map(({ attacker }) => attacker))].map((attacker, index, attackers) => ({
      ...own,
      by: several ? nameOf(state, attacker) : undefined,
      verdicts: met.filter((blow) => blow.attacker === attacker).map((blow) => blow.verdict),
      fate: index === attackers.length - 1 ? fate : "",
    }));
  });
}

/** @param {Outcome} outcome */
function fateOf({ damage, healing, health }) {
  const fates = [
    typeof damage === "number" && `takes ${damage || "no harm"}`,
    typeof healing === "number" && `heals ${healing}`,
    health && `is ${health}`,
  ];
  return FATES.format(fates.flatMap((fate) => fate || []));
}

/** The action that a revision is about, as the revision leaves it. @param {Action} revision */
export function subjectOf({ events, revised }) {
  return /** @type {Action[] | undefined} */ (revised)?.find(({ seq }) => seq === events[0].seq);
}

/** The attack as it now stands, if this action amends one and leaves it a critical. @param {Action} action */
export function calledCritical(action) {
  const amended = action.kind === "amend" ? subjectOf(action) : undefined;
  return amended && verdictsOf(amended).includes("critical") ? amended : undefined;
}
