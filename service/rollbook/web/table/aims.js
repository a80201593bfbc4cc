/** Whom each character aims at: the last one chosen until it falls, or else the likeliest of the right side. */

import { DOWN } from "../shared/cards.js";
import { keep, recall } from "../shared/memory.js";

export class Aims {
  #table;
  /** By actor and side. `severity` is how the target stood when it was chosen. It outlasts a reload.
   * @type {Map<string, {id: string, severity: number}>} */
  #chosen;

  /** @param {Table} table */
  constructor(table) {
    this.#table = table;
    this.#chosen = new Map(recall(`targets ${table.session.id}`));
  }

  /** Everyone, the likeliest first. @param {Character} actor @param {Move} move */
  candidates(actor, { meant_for }) {
    const helps = meant_for === "friend";
    const inReach = this.#reachOf(actor);
    /** @param {Character} other */
    const remoteness = (other) =>
      [
        helps !== (other.id === actor.id),
        !inReach(other),
        other.severity >= DOWN && !helps,
        helps !== (other.npc === actor.npc),
        other.hidden,
      ].reduce((sum, holds) => 2 * sum + Number(holds), 0);
    return this.#table.characters.sort((a, b) => remoteness(a) - remoteness(b));
  }

  /** One target, or none if any would be a guess. @param {Character} actor @param {Move} move */
  usual(actor, move) {
    const last = this.#chosen.get(`${actor.id} ${move.meant_for}`);
    const present = this.candidates(actor, move).filter(this.#reachOf(actor));
    const kept = present.find(
      ({ id, severity }) => id === last?.id && severity <= Math.max(last.severity, DOWN - 1),
    );
    if (kept) return [kept.id];
    if (move.meant_for === "friend") return [actor.id];
    const foe = present.find(({ npc, hidden, severity }) => npc !== actor.npc && !hidden && severity < DOWN);
    return foe && move.meant_for === "foe" ? [foe.id] : [];
  }

  /** @param {Character} actor @param {Move} move @param {string} id */
  remember(actor, { meant_for }, id) {
    const { state, session } = this.#table;
    if (meant_for === "anyone") return;
    this.#chosen.set(`${actor.id} ${meant_for}`, { id, severity: state.characters[id].severity });
    keep(`targets ${session.id}`, [...this.#chosen]);
  }

  /** The test of whether another is in the fight with the actor, or out of it too. @param {Character} actor */
  #reachOf(actor) {
    const members = new Set(this.#table.state.encounter?.members);
    return (/** @type {Character} */ other) => members.has(actor.id) === members.has(other.id);
  }
}
