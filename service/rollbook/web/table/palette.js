/** Every command that this seat may send, found by typing. */

import { dialog } from "../shared/dialogs.js";
import { button, h, labelled, patch } from "../shared/dom.js";
import { titleOf } from "../shared/words.js";
import { addCharacter, editCharacter } from "./builder.js";
import { changesOnly, commandForm, ownFields, summaryOf } from "./forms.js";
import { effectForm, healthForm } from "./rulings.js";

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
      type,
      title: titleOf(type),
      summary: summaryOf(description),
      fields: fieldWords(table, type),
    }))
    .sort((a, b) => a.title.localeCompare(b.title));

  /** @type {string | undefined} */
  const chosen = await dialog("Commands", (close) => {
    const search = h("input", { type: "search", autocomplete: "off" });
    const list = h("ul", { class: "palette" });
    /** @param {"title" | "summary" | "fields"} part */
    const matching = (part) =>
      commands.filter((command) => command[part].toLowerCase().includes(search.value.trim().toLowerCase()));
    const found = () => [...new Set([...matching("title"), ...matching("summary"), ...matching("fields")])];
    const draw = () =>
      patch(
        list,
        found().map(({ type, title, summary }) =>
          h(
            "li",
            { "data-key": type },
            button([h("b", {}, title), " ", h("small", {}, summary)], () => close(type)),
          ),
        ),
        !found().length && h("li", { class: "muted" }, "No command has that word."),
      );
    /** @param {SubmitEvent} event */
    const takeFirst = (event) => {
      event.preventDefault();
      if (found().length) close(found()[0].type);
    };
    draw();
    return [h("form", { oninput: draw, onsubmit: takeFirst }, labelled("Find a command", search)), list];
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
  const { game, state } = table;
  const actor = table.characters.find(({ id }) => id === table.actor && table.controls(id));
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
