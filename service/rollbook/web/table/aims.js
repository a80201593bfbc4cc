/** Whom each character is aiming at. It outlasts a reload, and lapses when the target falls. */

import { DOWN } from "../shared/cards.js";
import { keep, recall } from "../shared/memory.js";
import { takesSeveral, targetsFor } from "./moves.js";

/** @typedef {import("./moves.js").Move} Move */

export class Aims {
  #table;
  /** `down` is how the target stood when it was chosen. @type {Map<string, {id: string, down: boolean}[]>} */
  #chosen;

  /** @param {Table} table */
  constructor(table) {
    this.#table = table;
    this.#chosen = new Map(recall(`aims ${table.session.id}`));
  }

  /** @param {Character} actor @param {Move} move */
  of(actor, move) {
    if (!move.aim) return [];
    const candidates = targetsFor(this.#table, actor);
    /** @param {string} key */
    const holding = (key) =>
      (this.#chosen.get(key) ?? [])
        .filter(({ id, down }) => candidates.some((each) => each.id === id && (down || each.severity < DOWN)))
        .map(({ id }) => id);
    const remembered = [this.#keyOf(actor, move), actor.id, foeKey(actor)].map(holding);
    return remembered.find((ids) => ids.length) ?? [candidates[0].id];
  }

  /** @param {Character} actor @param {Move} move @param {string[]} ids */
  set(actor, move, ids) {
    const { state, session } = this.#table;
    const aims = ids.map((id) => ({ id, down: state.characters[id].severity >= DOWN }));
    const foe = aims.find(({ id }) => state.characters[id].npc !== actor.npc);
    this.#chosen.set(this.#keyOf(actor, move), aims);
    if (foe) this.#chosen.set(foeKey(actor), [foe]);
    keep(`aims ${session.id}`, [...this.#chosen]);
  }

  /** A move that takes several targets has its own, so that a blessing does not turn the next blow on a friend.
   * @param {Character} actor @param {Move} move */
  #keyOf({ id }, move) {
    return takesSeveral(this.#table, move) ? `${id} ${move.label}` : id;
  }
}

/** The latest foe that any move was aimed at, for a move that has no target yet. @param {Character} actor */
function foeKey({ id }) {
  return `${id}\nfoe`;
}
