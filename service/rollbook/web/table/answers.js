/** The answers to an attack that waits. They have a panel of their own, away from the button that strikes. */

import { button, byId, h, patch } from "../shared/dom.js";
import { nameTag } from "../shared/names.js";
import { capital, nameOf } from "../shared/words.js";
import { Settling, single } from "./pacing.js";
import { send } from "./sending.js";

/** @param {Table} table @returns The function that draws them. */
export function mountAnswers(table) {
  const panel = byId("answers");
  /** @type {Move[]} */
  let shown = [];
  const settling = new Settling(() => draw(shown));

  /** @param {Move} answer @param {number} index */
  const offer = ({ label, name, note, command, allowed, reason }, index) =>
    button(
      [h("b", {}, capital(name)), " ", h("small", {}, allowed ? note : reason)],
      single(async () => settling.isOver && send(table, command)),
      {
        class: index ? undefined : "primary",
        "data-key": label,
        "aria-disabled": !settling.isOver,
        disabled: !allowed && !table.isGm,
      },
    );

  /** @param {Move[]} answers */
  const draw = (answers) => {
    const appears = answers.length > 0 && !shown.length;
    shown = answers;
    settling.show(answers[0]?.command);
    const { state, actor } = table;
    patch(
      panel,
      answers.length > 0 && [
        h(
          "h2",
          { class: "duel" },
          nameTag(nameOf(state, actor)),
          h("span", { class: "arrow" }, " must answer"),
        ),
        h("p", { class: "muted" }, state.agenda.pending.join(" ")),
        h("div", { class: "row" }, answers.map(offer)),
      ],
    );
    if (appears) panel.scrollIntoView({ block: "nearest" });
  };
  return draw;
}
