/** The table as it stood at one moment, and the action that brought it there. */

import { card } from "../shared/cards.js";
import { byId, h, patch } from "../shared/dom.js";
import { calledCritical } from "../shared/outcomes.js";
import { telling } from "../shared/telling.js";

const WHEN = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

/** @param {import("./playhead.js").Frame} frame */
export function drawScene({ state, action, reel }) {
  const everyone = Object.values(state.characters);
  const cards = (/** @type {boolean} */ npcs) =>
    everyone.filter(({ npc }) => npc === npcs).map((character) => card(character, state));
  patch(byId("party"), cards(false));
  patch(byId("foes"), cards(true));

  const { encounter, agenda, time } = state;
  const hint = reel.last ? "Press Play, or step with the arrow keys." : "Nothing has happened yet.";
  const setting = encounter ? [encounter.name, `Round ${encounter.round}`, agenda.phase] : [time];
  patch(
    byId("action"),
    h("h2", { class: "eyebrow" }, setting.filter(Boolean).join(" · ")),
    action ? telling(action, state) : h("p", { class: "muted" }, hint),
    action && h("small", { class: "byline" }, byline(action)),
  );
}

/** @param {Action} action */
function byline(action) {
  const isCorrection = action.kind !== "play" && !calledCritical(action);
  const parts = [`Action ${action.seq}`, isCorrection && "a correction", action.actor.name];
  return [...parts, WHEN.format(new Date(action.at))].filter(Boolean).join(" · ");
}
