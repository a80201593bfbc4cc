/** The strip that stays at the top of a phone's screen: your own bars, the clock, and what just happened. */

import { barFigures, crest } from "../shared/cards.js";
import { button, byId, h, patch } from "../shared/dom.js";
import { nameTag } from "../shared/names.js";
import { capital } from "../shared/words.js";

/** @param {Table} table */
export function mountGlance(table) {
  table.follow(() => {
    const { state, characters, played } = table;
    const character = played ?? characters.find(({ id }) => table.controls(id));
    const round = state.encounter && `Round ${state.encounter.round}`;
    patch(byId("own"), character && summary(table, character));
    patch(byId("clock"), [capital(state.time), round].filter(Boolean).join(" · "));
  });
}

/** A tap shows its sheet, with the controls for its bars. @param {Table} table @param {Character} character */
function summary(table, character) {
  const { id, name, health, severity, bars = [] } = character;
  const showSheet = () => {
    table.pick(id);
    byId("sheet").scrollIntoView();
  };
  const figures = bars
    .filter(({ limitless, value }) => !limitless || value)
    .map((bar) => h("span", {}, h("small", {}, bar.name), " ", barFigures(bar)));
  const facts = h(
    "span",
    { class: "facts" },
    figures,
    severity > 0 && h("span", { class: "caution" }, health),
  );
  return button([crest(character, table.state), nameTag(name), facts], showSheet, { class: "quiet" });
}
