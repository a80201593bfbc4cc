/** The move in hand and its targets: what the user has picked, or else a default that can do no harm. */

import { Aims } from "./aims.js";

export class Choice {
  #table;
  #aims;
  /** The service's moves, and the character and the moment that they are for. */
  #offer = { actor: "", mark: "", moves: /** @type {Move[]} */ ([]) };
  /** What was picked by hand. It lapses once it is made, or when the character changes or is attacked.
   * `targets` is set while a click adds one. @type {{label?: string, targets?: string[], target?: string}} */
  #picked = {};
  /** Each character's last attack, by its label. @type {Map<string, string>} */
  #habits = new Map();

  /** @param {Table} table */
  constructor(table) {
    this.#table = table;
    this.#aims = new Aims(table);
  }

  /** Ask the service for the moves, if they are out of date. @returns Whether they were. */
  async refresh() {
    const [{ actor, state }, old] = [this.#table, this.#offer];
    if (!this.actor || (old.actor === actor && old.mark === state.mark)) return false;
    /** @type {Move[]} */
    const moves = (await this.#table.about(actor, "options")).options;
    if (old.actor !== actor || (moves[0]?.answers && !old.moves[0]?.answers)) this.#picked = {};
    this.#offer = { actor, mark: state.mark, moves };
    return true;
  }

  get actor() {
    return this.#table.played;
  }

  get #offered() {
    return this.#offer.actor === this.actor?.id ? this.#offer.moves : [];
  }

  get answers() {
    return this.#offered.filter(({ answers }) => answers);
  }

  get moves() {
    return this.#offered.filter(({ answers }) => !answers);
  }

  /** By default it is an attack: the last one, or the first that is allowed. While an answer is due there is none. */
  get move() {
    const picked = this.moves.find(({ label }) => label === this.#picked.label);
    if (picked || this.answers.length) return picked;
    const attacks = this.moves.filter(({ meant_for }) => meant_for === "foe");
    const allowed = attacks.filter(({ allowed }) => allowed);
    return (
      allowed.find(({ label }) => label === this.#habits.get(this.#offer.actor)) ?? allowed[0] ?? attacks[0]
    );
  }

  get candidates() {
    return this.actor && this.move ? this.#aims.candidates(this.actor, this.move) : [];
  }

  get targets() {
    const { actor, move } = this;
    if (!actor || !move?.aim) return [];
    const { targets, target } = this.#picked;
    const byHand = targets ?? (target && [target]);
    const { characters } = this.#table.state;
    return byHand ? byHand.filter((id) => Object.hasOwn(characters, id)) : this.#aims.usual(actor, move);
  }

  get adding() {
    return Boolean(this.#picked.targets);
  }

  /** Undefined until there is a move, with any target that it needs. @returns {Command | undefined} */
  get command() {
    const { move, targets } = this;
    if (!move?.aim) return move?.command;
    if (!targets.length) return undefined;
    return { ...move.command, [move.aim]: move.aim === "targets" ? targets : targets[0] };
  }

  /** @param {Move} move */
  pick({ label }) {
    this.#picked = { label };
  }

  toggleAdding() {
    this.#picked = { label: this.move?.label, targets: this.adding ? undefined : this.targets };
  }

  /** @param {string} id */
  aimAt(id) {
    const { actor, move, targets } = this;
    if (!actor || !move) return;
    const { label } = move;
    if (this.adding) {
      const others = targets.filter((each) => each !== id);
      this.#picked = { label, targets: targets.includes(id) ? others : [...others, id] };
    } else {
      this.#aims.remember(actor, move, id);
      this.#picked = { label, target: this.#aims.usual(actor, move)[0] === id ? undefined : id };
    }
  }

  /** What to call once the move in hand has been made, by when the table may have turned to another. */
  whenMade() {
    const [{ actor, move, targets }, picked] = [this, this.#picked];
    if (actor && move && targets.length === 1) this.#aims.remember(actor, move, targets[0]);
    return () => {
      if (actor && move?.meant_for === "foe") this.#habits.set(actor.id, move.label);
      if (this.#picked === picked) this.#picked = {};
    };
  }
}
