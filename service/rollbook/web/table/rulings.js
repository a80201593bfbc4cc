/** The buttons on a sheet, and the forms behind them: damage, healing, effects and the like. */

import { button, h } from "../shared/dom.js";
import { editCharacter } from "./builder.js";
import { showChanges } from "./changes.js";
import { changesOnly, commandForm } from "./forms.js";
import { forecast } from "./odds.js";
import { single } from "./pacing.js";
import { send } from "./sending.js";

/** @param {Table} table @param {Character} character */
export function rulings(table, character) {
  const { id, hidden, npc } = character;
  /** @param {string} label @param {(event: MouseEvent) => unknown} run */
  const small = (label, run) => button(label, run, { class: "small" });
  const veil = () =>
    send(table, { type: `${table.game.name}.edit_character`, character: id, hidden: !hidden });
  return h(
    "div",
    { class: "row" },
    table.mayChangeBars(id) && [
      small("Damage", () => healthForm(table, "damage", id)),
      small("Heal", () => healthForm(table, "heal", id)),
    ],
    table.isGm && [
      small("Effect", () => effectForm(table, id)),
      small("XP", () => commandForm(table, "award_xp", { characters: [id] })),
      small("Override", () => overrideForm(table, character)),
      small("Edit", () => editCharacter(table, character)),
      small("Changes", () => showChanges(table, character)),
      (npc || hidden) && small(hidden ? "Reveal" : "Hide", single(veil)),
    ],
  );
}

/** The command takes one character or several, and the form offers only the list.
 * @param {Table} table @param {"damage" | "heal"} name @param {string} [id] */
export function healthForm(table, name, id) {
  const schema = table.game.schemaOf(name);
  const { character, ...properties } = schema.properties;
  return commandForm(table, name, id ? { characters: [id] } : {}, {
    schema: { ...schema, properties },
    inSight: ["amount", "dice", "characters", "source", "reason"],
    preview: async (command) => (command.amount || command.dice ? forecast(table, command) : null),
  });
}

/** Only in a game with turns can an effect last until one. @param {Table} table @param {string} [character] */
export function effectForm(table, character) {
  const { game } = table;
  const schema = game.schemaOf("add_effect");
  const lasts = game.plain(schema.properties.lasts);
  const { turn, ...limits } = lasts.properties;
  const turnless = { ...schema.properties, lasts: { ...lasts, properties: limits } };
  const settings = game.hasTurns ? {} : { schema: { ...schema, properties: turnless } };
  return commandForm(table, "add_effect", { character }, settings);
}

/** Only the numbers that change in play, as they stand. @param {Table} table @param {Character} character */
function overrideForm(table, character) {
  const kept = { character: character.id };
  const schema = table.game.schemaOf("override");
  const { type, reason } = schema.properties;
  const tracks = Object.entries(schema.properties).filter(([name]) => name in character);
  const xpLast = tracks.sort(([a], [b]) => Number(a === "xp") - Number(b === "xp"));
  return commandForm(table, "override", character, {
    title: `Override ${character.name}`,
    verb: "Override",
    schema: { properties: { type, ...Object.fromEntries(xpLast), reason }, required: [] },
    complete: changesOnly(table, "override", kept),
  });
}
