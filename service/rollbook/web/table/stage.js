/** Making a move: who, what and at whom, then the odds, then the dice. The service says what may be done. */

import { crest } from "../shared/cards.js";
import { button, byId, h, patch } from "../shared/dom.js";
import { nameTag } from "../shared/names.js";
import { nameOf } from "../shared/words.js";
import { mountAnswers } from "./answers.js";
import { Choice } from "./choice.js";
import { commandForm } from "./forms.js";
import { moveRows, targetRow } from "./moves.js";
import { caution, forecast } from "./odds.js";
import { coalesced, Settling, single } from "./pacing.js";
import { send } from "./sending.js";

/** @param {Table} table */
export function mountStage(table) {
  const stage = new Stage(table);
  table.follow(() => stage.update());
}

class Stage {
  #table;
  #choice;
  #drawAnswers;
  /** The odds in hand, and the command that they are for. */
  #outlook = { of: "", element: h("div") };
  #settling = new Settling(() => this.#draw());

  /** @param {Table} table */
  constructor(table) {
    this.#table = table;
    this.#choice = new Choice(table);
    this.#drawAnswers = mountAnswers(table);
  }

  /** @param {boolean} [byHand] Whether the user has just chosen what is now on show. */
  update(byHand = false) {
    if (byHand) this.#settling.accept();
    this.#draw();
    this.#ask();
  }

  #ask = coalesced(async () => {
    if (await this.#choice.refresh()) this.#draw();
    const { command, move } = this.#choice;
    const odds = command && move?.allowed && !move.asks.length && (await forecast(this.#table, command));
    this.#outlook = { of: JSON.stringify(command), element: h("div", { class: "stack" }, odds) };
    this.#draw();
  });

  /** Send the move, or open its form: to `adjust` it, or because it asks for something.
   * @param {Move} move @param {Command} command @param {boolean} adjust */
  async #confirm({ label, asks }, command, adjust) {
    const made = this.#choice.whenMade();
    // The command holds only a stand-in for each answer.
    const given = { ...command, ...Object.fromEntries(asks.map((field) => [field, undefined])) };
    const settings = { title: label, inSight: asks.length ? asks : undefined };
    const sent =
      adjust || asks.length
        ? commandForm(this.#table, command.type, given, settings)
        : send(this.#table, command);
    if (await sent) made();
    this.update();
  }

  #draw() {
    const [choice, { state }] = [this.#choice, this.#table];
    const { actor, moves, move, targets } = choice;
    this.#drawAnswers(choice.answers);
    if (!actor) return patch(byId("stage"));
    if (move) this.#settling.show([actor.id, move.label, targets]);
    /** @template T @param {(value: T) => void} change @returns {(value: T) => void} */
    const byHand = (change) => (value) => {
      change(value);
      this.update(true);
    };
    const several = h("input", {
      type: "checkbox",
      checked: choice.adding,
      onchange: byHand(() => choice.toggleAdding()),
    });
    patch(
      byId("stage"),
      h(
        "h2",
        { class: "duel" },
        crest(actor, state),
        nameTag(actor.name),
        targets.length > 0 && [
          h("span", { class: "arrow" }, " → "),
          nameTag(targets.length > 1 ? `${targets.length} targets` : nameOf(state, targets[0])),
        ],
      ),
      moves.length > 0 &&
        moveRows(
          moves,
          move,
          byHand((chosen) => choice.pick(chosen)),
        ),
      move?.several && h("label", { class: "tick several" }, several, "Several targets"),
      move?.aim &&
        targetRow(
          choice.candidates,
          targets,
          state,
          byHand((id) => choice.aimAt(id)),
        ),
      moves.length > 0 && this.#footer(),
    );
  }

  #footer() {
    const { move, command, answers } = this.#choice;
    const { isGm, rolling } = this.#table;
    if (!move || !command) {
      const wanted = move
        ? "Pick a target."
        : answers.length
          ? "Answer above, or pick a move."
          : "Pick a move.";
      const hint = move && !move.allowed ? caution(move.reason ?? "") : h("p", { class: "muted" }, wanted);
      return commit(
        hint,
        h("button", { id: "confirm", class: "primary", disabled: true }, move?.label ?? "Confirm"),
      );
    }
    const { label, asks, allowed, reason, warning } = move;
    const odds = this.#outlook.of === JSON.stringify(command) && this.#outlook.element.cloneNode(true);
    const name = rolling.isSecret ? `${label} in secret` : label;
    const confirm = button(
      [name, asks.length > 0 && "…"],
      single(async () => this.#settling.isOver && this.#confirm(move, command, false)),
      {
        id: "confirm",
        class: rolling.isSecret ? "primary secret" : "primary",
        "aria-label": `Confirm: ${name}`,
        "data-barred": !allowed,
        "aria-disabled": !this.#settling.isOver,
        disabled: !allowed && !isGm,
      },
    );
    const adjust = button("Adjust…", () => this.#confirm(move, command, true), {
      class: "quiet",
      "data-key": "adjust",
    });
    return allowed
      ? commit(odds, [adjust, confirm], warning)
      : commit(caution(reason ?? ""), [adjust, confirm]);
  }
}

/** @param {Child} outlook @param {Child} buttons @param {string | null} [warning] */
function commit(outlook, buttons, warning) {
  return h(
    "div",
    { class: "commit", "data-key": "commit" },
    warning && caution(warning),
    h("div", { class: "outlook", role: "group", "aria-label": "Odds", tabindex: 0 }, outlook),
    h("div", { class: "row" }, buttons),
  );
}
