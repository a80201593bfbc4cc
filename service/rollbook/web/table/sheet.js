/** The character in hand, as far as this seat may see it. It lays out whatever fields the game sends. */

import { button, byId, h, patch } from "../shared/dom.js";
import { titleOf, wordsFor } from "../shared/words.js";
import { editCharacter } from "./builder.js";
import { showChanges } from "./changes.js";
import { changesOnly, commandForm } from "./forms.js";
import { figure } from "./odds.js";
import { single } from "./pacing.js";
import { send } from "./sending.js";

/** The card shows these, or they say nothing to a reader. */
const LEFT_OUT = [
  "id",
  "name",
  "npc",
  "hidden",
  "open",
  "health",
  "severity",
  "bars",
  "conditions",
  "points",
  "levels",
];
const BAR_FIGURES = /^(max_)?(hp|mana)$/;

/** @param {Table} table */
export function mountSheet(table) {
  table.follow(() => {
    const character = table.characters.find(({ id }) => id === table.actor);
    patch(byId("sheet"), character ? sheet(table, character) : table.isGm && welcome());
  });
}

function welcome() {
  const steps =
    "Add the party and their foes, then start an encounter. Links has the players' seats and the overlay.";
  return [h("h2", {}, "An empty table"), h("p", { class: "muted" }, steps)];
}

/** @param {Table} table @param {Character} character */
function sheet(table, character) {
  const parts = Object.entries(character).filter(
    ([name, value]) => !LEFT_OUT.includes(name) && !BAR_FIGURES.test(name) && wordsFor(value),
  );
  const numbers = parts.filter(([, value]) => typeof value === "number");
  const traits = parts.filter(([, value]) => value === true).map(([name]) => name.replaceAll("_", " "));
  const rest = parts.filter(([, value]) => typeof value === "object" || typeof value === "string");
  return [
    h(
      "div",
      { class: "row apart" },
      h("h2", { class: "eyebrow" }, `${character.name}: sheet`),
      table.isGm && rulings(table, character),
    ),
    h(
      "div",
      { class: "numbers" },
      numbers.map(([name, value]) => figure(wordsFor(value), titleOf(name).replace(/ AT$/, " at"))),
    ),
    h(
      "dl",
      {},
      [...rest, ...Object.entries({ state: [character.health, ...traits] })].map(([name, value]) => [
        h("dt", {}, titleOf(name)),
        h("dd", {}, wordsFor(value)),
      ]),
    ),
  ];
}

/** @param {Table} table @param {Character} sheet */
function rulings(table, sheet) {
  const { id: character, hidden, npc } = sheet;
  const small = { class: "small" };
  /** @param {string} label @param {string} name @param {Fields} value */
  const opens = (label, name, value) => button(label, () => commandForm(table, name, value), small);
  const override = () =>
    commandForm(
      table,
      "override",
      { ...sheet, character },
      { complete: changesOnly(table, "override", { character }) },
    );
  const veil = single(() =>
    send(table, { type: `${table.game.name}.edit_character`, character, hidden: !hidden }),
  );
  return h(
    "div",
    { class: "row" },
    opens("Damage", "damage", { character }),
    opens("Heal", "heal", { character }),
    opens("Effect", "add_effect", { character }),
    opens("XP", "award_xp", { characters: [character] }),
    button("Override", override, small),
    button("Edit", () => editCharacter(table, sheet), small),
    button("Changes", () => showChanges(table, sheet), small),
    (npc || hidden) && button(hidden ? "Reveal" : "Hide", veil, small),
  );
}
