/** Every command that this seat may send, found by typing. */

import { titleOf } from "../shared/words.js";
import { addCharacter, editCharacter } from "./builder.js";
import { changesOnly, commandForm, ownFields, summaryOf } from "./forms.js";
import { effectForm, healthForm } from "./rulings.js";
import { searchDialog } from "./searching.js";

/** The log has these, on the action that they revise. */
const REVISIONS = ["undo", "redo", "amend", "rewind", "reveal"];
/** A house rule lets a player send these. */
const BAR_COMMANDS = ["damage", "heal", "set_bar"];

/** @param {Table} table */
export async function chooseCommand(table) {
  const commands = table.game.commands
    .filter(({ type, gm_only }) => !REVISIONS.includes(type) && (table.isGm || !gm_only))
    .filter(({ type }) => table.isGm || table.state.house_rules.player_bars || !BAR_COMMANDS.includes(type))
    .map(({ type, description }) => ({
      key: type,
      picked: type,
      name: titleOf(type),
      words: summaryOf(description),
      fields: fieldWords(table, type),
    }))
    .sort((a, b) => a.name.localeCompare(b.name));

  const words = { label: "Find a command", nothing: "No command has that word." };
  const chosen = await searchDialog("Commands", words, (typed) => {
    const found = /** @type {const} */ (["name", "words", "fields"]).flatMap((part) =>
      commands.filter((command) => command[part].toLowerCase().includes(typed.toLowerCase())),
    );
    return [...new Set(found)];
  });
  if (chosen) await openCommand(table, chosen);
}

/** What a command's form says: its captions, hints and choices. @param {Table} table @param {string} type */
function fieldWords({ game }, type) {
  const schema = game.schemaOf(type);
  const words = ownFields(schema).flatMap((name) => {
    const field = game.plain(schema.properties[name]);
    return [name, field.description, field.enum];
  });
  return words.join(" ").replaceAll("_", " ");
}

/** @param {Table} table @param {string} type */
function openCommand(table, type) {
  const { game, state, played: actor } = table;
  const name = type.replace(`${game.name}.`, "");
  if (name === "add_character") return addCharacter(table, false);
  if (name === "edit_character" && actor) return editCharacter(table, actor);
  if (name === "set_house_rules")
    return commandForm(table, type, state.house_rules, { complete: changesOnly(table, type) });
  if (name === "damage" || name === "heal") return healthForm(table, name, actor?.id);
  if (name === "add_effect") return effectForm(table, actor?.id);
  const doers = game.fieldsWith(game.schemaOf(type), "x-actor");
  return commandForm(table, type, Object.fromEntries(doers.map((field) => [field, actor?.id])));
}
