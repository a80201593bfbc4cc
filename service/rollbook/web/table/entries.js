/** One action in the log, with its permanent link and what the GM can do to it. */

import { button, h } from "../shared/dom.js";
import { linkTo } from "../shared/links.js";
import { calledCritical, castOf, rollsIn, verdictsOf } from "../shared/outcomes.js";
import { stamp, telling } from "../shared/telling.js";
import { asNamedIn } from "../shared/words.js";
import { single } from "./pacing.js";
import { amend, followUp, revise } from "./revising.js";

/** @typedef {import("./story.js").Entry} Entry */

const WHEN = new Intl.DateTimeFormat(undefined, { weekday: "short", hour: "2-digit", minute: "2-digit" });
/** @type {Record<string, string>} */
const SECRECY = { private: "private", gm: "GM only" };

/** @param {Table} table @param {Entry} action @param {boolean} linked */
export function entry(table, action, linked) {
  const { seq, at, actor, status, visibility, kind } = action;
  const first = supersededText(action);
  const undone = status === "undone";
  const href = linkTo("table", { action: seq, as: table.session.as });
  const byline = h(
    "div",
    { class: "byline" },
    h("a", { href, "aria-label": `Link to action #${seq}` }, `#${seq}`),
    h(
      "span",
      { class: "grow" },
      `${actor.name} · `,
      h("time", { datetime: at, title: at }, WHEN.format(new Date(at))),
    ),
    SECRECY[visibility] && h("span", { class: "chip secret" }, SECRECY[visibility]),
    (undone || first) && h("span", { class: "chip" }, undone ? "undone" : "revised"),
    table.isGm && tools(table, action),
  );
  return h(
    "li",
    {
      class: "entry",
      "data-key": seq,
      "data-kind": kind,
      "data-undone": undone,
      "aria-current": linked || undefined,
    },
    byline,
    calledCritical(action) ? call(table, action) : telling(action, table.state),
    first && h("details", {}, h("summary", {}, "As first played"), h("p", { class: "prose" }, first)),
    table.isGm && !undone && action.follow_ups?.map((offer) => followUpRow(table, action, offer)),
  );
}

/** What a revised action first said. Calling a critical on the same dice corrects nothing. @param {Entry} action */
function supersededText(action) {
  const { first, text, events } = action;
  if (!first || first.text === text) return undefined;
  /** @param {GameEvent[]} some */
  const blow = (some) =>
    JSON.stringify([rollsIn(some), some.flatMap(({ type, target }) => (type === "hit" ? target : []))]);
  return verdictsOf(action).includes("critical") && blow(events) === blow(first.events)
    ? undefined
    : first.text;
}

/** The blow's own entry has the dice. @param {Table} table @param {Entry} action */
function call({ state }, action) {
  const blow = /** @type {Action} */ (calledCritical(action));
  return h(
    "div",
    { class: "cast" },
    h("span", {}, `${castOf(blow.events, asNamedIn(state, blow))} (#${blow.seq})`),
    stamp("critical"),
  );
}

/** @param {Table} table @param {Entry} action */
function tools(table, action) {
  const { seq, kind, status, visibility } = action;
  /** @param {string} label @param {() => unknown} run */
  const tool = (label, run) =>
    button(label, run, { class: "quiet small", "aria-label": `${label} #${seq}`, "data-key": label });
  /** @param {string} label */
  const revision = (label) => tool(label, () => revise(table, { type: label.toLowerCase(), seq }));
  if (status === "undone") return kind === "play" && revision("Redo");
  return [
    kind === "play" && SECRECY[visibility] && revision("Reveal"),
    revision("Undo"),
    kind === "play" && tool("Amend", () => amend(table, action)),
    revision("Rewind"),
  ];
}

/** @param {Table} table @param {Entry} action @param {import("../client.js").FollowUp} offer */
function followUpRow(table, action, { title, choices }) {
  const buttons = choices.map(({ label, changes }) =>
    button(
      label,
      single(() => followUp(table, action, changes)),
      {
        class: "small",
        "aria-label": `${title}: ${label} on #${action.seq}`,
      },
    ),
  );
  return h("div", { class: "row follow-up", "data-key": title }, h("small", {}, title), buttons);
}
