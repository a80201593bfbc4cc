/** The fight: its round, its order, whom it waits for, and the GM's buttons that move it on. */

import { crest, DOWN } from "../shared/cards.js";
import { button, byId, h, patch } from "../shared/dom.js";
import { lineup } from "../shared/fight.js";
import { nameTag } from "../shared/names.js";
import { nameOf } from "../shared/words.js";
import { commandForm } from "./forms.js";
import { single } from "./pacing.js";
import { send } from "./sending.js";

const NAMES = new Intl.ListFormat("en-GB");
const MOST_NAMED = 3;

/** @param {Table} table */
export function mountEncounter(table) {
  /** @type {HTMLElement | null} */
  let inSight = null;
  table.follow(() => {
    patch(byId("encounter"), table.state.encounter ? fight(table) : peace(table));
    // A long order scrolls, and follows the turn.
    const active = /** @type {HTMLElement | null} */ (byId("encounter").querySelector("[data-active]"));
    if (active !== inSight) active?.parentElement?.scrollTo(active.offsetLeft, active.offsetTop);
    inSight = active;
  });
}

/** Whom the table is waiting for, in a sentence. @param {Table} table */
export function waitingLine({ state, you }) {
  const due = state.waiting_for;
  if (!due.length) return "";
  const [own, others] = [true, false].map((mine) => due.filter((id) => you.characters.includes(id) === mine));
  const names = [...own.map((id) => `you (${nameOf(state, id)})`), ...others.map((id) => nameOf(state, id))];
  const told = names.length > MOST_NAMED ? [names[0], `${names.length - 1} more`] : names;
  return `Waiting for ${NAMES.format(told)}.`;
}

/** @param {Table} table */
function peace(table) {
  const characters = table.characters.filter(({ severity }) => severity < DOWN).map(({ id }) => id);
  const start = () => commandForm(table, "start_encounter", { characters }, { verb: "Start" });
  const starter =
    table.isGm && characters.length > 0 && button("Start encounter", start, { class: "primary" });
  return [h("div", { class: "row apart" }, h("h2", {}, "No encounter"), starter), waiting(table)];
}

/** @param {Table} table */
function fight(table) {
  const { name, round } = /** @type {Fields} */ (table.state.encounter);
  const { phase } = table.state.agenda;
  const title = h(
    "div",
    {},
    h("p", { class: "eyebrow" }, name ?? "Encounter"),
    h("h2", {}, `Round ${round}`, phase && h("span", { class: "phase" }, ` · ${phase}`)),
  );
  const order = lineup(table.state).map(({ character, active, note }) =>
    h(
      "li",
      { "data-key": character.id, "data-active": active, "data-down": character.severity >= DOWN },
      crest(character, table.state),
      h("span", {}, nameTag(character.name), h("small", {}, note)),
    ),
  );
  return [
    h("div", { class: "row apart" }, title, table.isGm && conducting(table)),
    h("ol", { class: "order", tabindex: 0, "aria-label": "Order" }, order),
    waiting(table),
  ];
}

/** @param {Table} table */
function waiting(table) {
  const { state, you } = table;
  const yours = state.waiting_for.some((id) => you.characters.includes(id));
  const [pending, line] = [state.agenda.pending.join(" "), waitingLine(table)];
  return (
    (pending || line) &&
    h("p", { class: "waiting" }, pending && `${pending} `, h("span", { "data-yours": yours }, line))
  );
}

/** @param {Table} table */
function conducting(table) {
  const { agenda, waiting_for } = table.state;
  const advances = agenda.advances.map(({ label, command }, index) =>
    button(
      label,
      single(() => send(table, command)),
      // Once nobody is waited for, moving on is all that is left to do.
      {
        "data-key": label,
        class: !waiting_for.length && index === agenda.advances.length - 1 ? "primary" : undefined,
      },
    ),
  );
  return h(
    "div",
    { class: "row" },
    advances,
    button("Join", () => commandForm(table, "join_encounter"), { class: "quiet" }),
    button(
      "End encounter",
      single(() => send(table, { type: "end_encounter" })),
      { class: "quiet" },
    ),
  );
}
