/** Whom each character is aiming at. It outlasts a reload, and lapses when the target falls. */

import { DOWN } from "../shared/cards.js";
import { keep, recall } from "../shared/memory.js";
import { targetsFor } from "./moves.js";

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
    return [holding(keyOf(actor, move)), holding(actor.id)].find((ids) => ids.length) ?? [candidates[0].id];
  }

  /** @param {Character} actor @param {Move} move @param {string[]} ids */
  set(actor, move, ids) {
    const { state, session } = this.#table;
    this.#chosen.set(
      keyOf(actor, move),
      ids.map((id) => ({ id, down: state.characters[id].severity >= DOWN })),
    );
    keep(`aims ${session.id}`, [...this.#chosen]);
  }
}

/** Each spell has targets of its own, so that a blessing does not turn the next blow on a friend.
 * @param {Character} actor @param {Move} move */
function keyOf({ id }, { aim, label }) {
  return aim === "targets" ? `${id} ${label}` : id;
}
