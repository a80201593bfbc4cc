/** Making a move: who, what and at whom, then the odds, then the dice. The service says what may be done. */

import { crest } from "../shared/cards.js";
import { button, byId, h, patch } from "../shared/dom.js";
import { nameOf } from "../shared/words.js";
import { Aims } from "./aims.js";
import { commandForm } from "./forms.js";
import { moveRows, takesSeveral, targetRow, targetsFor } from "./moves.js";
import { caution, forecast } from "./odds.js";
import { coalesced, single } from "./pacing.js";
import { play } from "./sending.js";

/** @typedef {import("./moves.js").Move} Move */

/** @param {Table} table */
export function mountStage(table) {
  const stage = new Stage(table);
  table.follow(() => stage.update());
}

class Stage {
  #table;
  /** The moves in hand, and the character and the moment that they are for. */
  #offer = { actor: "", mark: "", moves: /** @type {Move[]} */ ([]) };
  /** The odds in hand, and the command that they are for. */
  #outlook = { of: "", element: h("div") };
  /** Each character's last move. @type {Map<string, string>} */
  #habits = new Map();
  #aims;
  /** Whether a click adds a target, for the moves that take several. */
  #adding = false;

  /** @param {Table} table */
  constructor(table) {
    this.#table = table;
    this.#aims = new Aims(table);
  }

  update() {
    this.#draw();
    this.#ask();
  }

  #ask = coalesced(async () => {
    const { actor, state } = this.#table;
    if (!this.#actor) return;
    if (this.#offer.actor !== actor || this.#offer.mark !== state.mark) {
      const { options } = await this.#table.about(actor, "options");
      this.#offer = { actor, mark: state.mark, moves: options };
      this.#draw();
    }
    const command = this.#command;
    const complete = this.#move?.allowed && !this.#move.asks?.length;
    const odds = command && complete && (await forecast(this.#table, command));
    this.#outlook = { of: JSON.stringify(command), element: h("div", { class: "stack" }, odds) };
    this.#draw();
  });

  get #actor() {
    const table = this.#table;
    return table.characters.find(({ id }) => id === table.actor && table.controls(id));
  }

  get #moves() {
    return this.#offer.actor === this.#table.actor ? this.#offer.moves : [];
  }

  /** A habit lapses when another move heads the list, as the answer to an attack does. */
  get #occasion() {
    return `${this.#table.actor} ${this.#moves[0]?.label}`;
  }

  get #move() {
    const moves = this.#moves;
    const habit = moves.find(({ label }) => label === this.#habits.get(this.#occasion));
    return habit ?? moves.find(({ allowed }) => allowed) ?? moves[0];
  }

  get #targets() {
    return this.#actor && this.#move ? this.#aims.of(this.#actor, this.#move) : [];
  }

  get #several() {
    return takesSeveral(this.#table, this.#move);
  }

  get #command() {
    const { aim, command } = this.#move ?? {};
    return aim
      ? /** @type {Command} */ ({ ...command, [aim]: this.#several ? this.#targets : this.#targets[0] })
      : command;
  }

  /** @param {Character} actor @param {string} id */
  #aimAt(actor, id) {
    const chosen = this.#several && this.#adding ? this.#targets : [];
    this.#aims.set(
      actor,
      this.#move,
      chosen.includes(id) ? chosen.filter((each) => each !== id) : [...chosen, id],
    );
    this.update();
  }

  /** @param {Character} actor @param {Command} command */
  async #confirm(actor, command) {
    const [move, occasion] = [this.#move, this.#occasion];
    if (move.aim) this.#aims.set(actor, move, this.#targets);
    const action = await (move.asks?.length ? this.#adjust(move, command) : play(this.#table, command));
    // Attacks are repeated; ending the turn or changing weapons is not.
    if (action && !move.aim) this.#habits.delete(occasion);
    this.update();
  }

  /** The move's whole form, headed by any fields that need an answer. @param {Move} move @param {Command} command */
  #adjust({ label, asks = [] }, command) {
    const { visibility } = this.#table.rolling;
    // The command holds only a stand-in for each answer.
    const blanks = Object.fromEntries(asks.map((field) => [field, undefined]));
    const settings = { title: label, inSight: asks.length ? asks : undefined };
    return commandForm(this.#table, command.type, { ...command, ...blanks, visibility }, settings);
  }

  #draw() {
    const [table, actor, move, command] = [this.#table, this.#actor, this.#move, this.#command];
    if (!actor) return patch(byId("stage"));
    const { state } = table;
    const targets = this.#targets;
    /** @param {Move} chosen */
    const choose = (chosen) => {
      this.#habits.set(this.#occasion, chosen.label);
      this.update();
    };
    const several = h("input", {
      type: "checkbox",
      checked: this.#adding,
      onchange: () => (this.#adding = !this.#adding),
    });
    patch(
      byId("stage"),
      h(
        "h2",
        { class: "duel" },
        crest(actor, state),
        h("span", {}, actor.name),
        targets.length > 0 && [
          h("span", { class: "arrow" }, " → "),
          h("span", {}, targets.map((id) => nameOf(state, id)).join(", ")),
        ],
      ),
      moveRows(this.#moves, move, choose),
      move?.aim && targetRow(targetsFor(table, actor), targets, state, (id) => this.#aimAt(actor, id)),
      this.#several && h("label", { class: "tick several" }, several, "Several targets"),
      command && this.#footer(actor, move, command),
    );
  }

  /** @param {Character} actor @param {Move} move @param {Command} command */
  #footer(actor, move, command) {
    const { label, asks, allowed, reason } = move;
    const table = this.#table;
    const { visibility } = table.rolling;
    const odds = this.#outlook.of === JSON.stringify(command) && this.#outlook.element.cloneNode(true);
    const adjust = () => this.#adjust(move, command);
    const confirm = button(
      [label, visibility !== "public" && " in secret", Boolean(asks?.length) && "…"],
      single(() => this.#confirm(actor, command)),
      {
        id: "confirm",
        class: "primary",
        "aria-label": `Confirm: ${label}${visibility === "public" ? "" : " in secret"}`,
        disabled: !allowed && !table.isGm,
      },
    );
    return h(
      "div",
      { class: "commit", "data-key": "commit" },
      h("div", { class: "outlook" }, allowed ? odds : caution(reason ?? "")),
      h("div", { class: "row" }, button("Adjust…", adjust, { class: "quiet" }), confirm),
    );
  }
}
