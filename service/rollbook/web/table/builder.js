/** Making and editing characters, and their ids. What the form shows is all that is sent. */

import { h, labelled, select } from "../shared/dom.js";
import { readTokens } from "../shared/tokens.js";
import { called, control } from "./controls.js";
import { appraisal, standing } from "./editor/appraisal.js";
import { editsOf } from "./editor/edits.js";
import { sheetControls, sheetSchema } from "./editor/layout.js";
import { same } from "./editor/shelves.js";
import { templated } from "./editor/templates.js";
import { openEditor } from "./editor/window.js";
import { tick } from "./inputs.js";
import { send } from "./sending.js";

const LONGEST_ID = 40;

/** @param {Table} table @param {boolean} npc */
export async function addCharacter(table, npc) {
  const [{ shelves }, links] = await Promise.all([table.session.get("/catalogue"), promised(table)]);
  const { properties, required } = sheetSchema(table);
  const type = `${table.game.name}.add_character`;
  const copies = called("copies", control({ type: "integer", default: 1 }, { table, label: "Copies" }));
  const player = select([["", "Nobody yet"], ...links]);
  const beside = npc ? copies.element : links.length > 0 && labelled("Played by", player);
  const sheet = templated(table, npc, (given) => sheetControls(table, shelves, given, beside));
  const [keeping, keepRow] = tick("Keep this sheet as a template", false);
  const nameless = blankId();

  /** The fields that are not as on a blank sheet. */
  const written = () =>
    Object.fromEntries(
      Object.entries(sheet.read()).filter(([name, value]) => !same(value, properties[name].default)),
    );
  /** @param {string[]} reserved @returns {Command} */
  const command = (reserved) => {
    const given = written();
    const chosen = table.isGm ? player.value : unmade(table)[0];
    const id = chosen || (given.npc || given.hidden ? nameless : freeId(table, given.name ?? "", reserved));
    return { type, id, copies: copies.read() === 1 ? undefined : copies.read(), ...given };
  };
  const action = await openEditor(table, {
    title: npc ? "Add an NPC" : "Add a character",
    verb: "Add",
    content: [
      sheet.element,
      table.isGm &&
        h("div", { class: "field" }, keepRow, h("small", {}, "It replaces any of the same name.")),
    ],
    preview() {
      // Points are worth showing before the character has a name.
      /** @type {Command} */
      const draft = { name: "Unnamed", ...command([]) };
      return required.every((/** @type {string} */ name) => name in draft)
        ? appraisal(table, draft, sheet.show)
        : null;
    },
    // A link may have been made since the form was opened.
    command: async () => command((await promised(table)).map(([id]) => id)),
  });
  if (!action) return;
  if (keeping.checked) await send(table, { type: `${table.game.name}.define`, templates: [written()] });
  if (!npc) table.pick(action.events.find((event) => event.type === "character_added")?.character);
}

/** @param {Table} table @param {Character} character */
export async function editCharacter(table, character) {
  const [{ shelves }, { written, sections }] = await Promise.all([
    table.session.get("/catalogue"),
    table.about(character.id, "sheet"),
  ]);
  const sheet = sheetControls(table, shelves, written);
  const first = sheet.read();
  const why = { type: "string", description: "For the log. Only you see it." };
  const reason = control(why, { table, label: "Reason" });

  /** @returns {Command | undefined} */
  const command = () => {
    const edits = editsOf(table, first, sheet.read());
    const type = `${table.game.name}.edit_character`;
    return edits && { type, character: character.id, reason: reason.read(), ...edits };
  };
  return openEditor(table, {
    title: `Edit ${character.name}`,
    verb: "Save",
    content: [sheet.element, reason.element],
    command,
    preview() {
      const edit = command();
      if (edit) return appraisal(table, edit, sheet.show);
      sheet.show(character);
      return standing(table.state.characters[character.id] ?? character, sections);
    },
  });
}

/** The ids that a player's token names and that nobody has made yet. @param {Table} table */
export function unmade({ you, state }) {
  return you.characters.filter((id) => !Object.hasOwn(state.characters, id));
}

/** For the GM: each such id of any player's, with the name of the link. @param {Table} table
 * @returns {Promise<[id: string, link: string][]>} */
async function promised({ isGm, session, state }) {
  /** @type {Fields[]} */
  const tokens = isGm ? await readTokens(session) : [];
  const named = tokens.flatMap(({ name, characters }) =>
    characters.map((/** @type {string} */ id) => [id, name]),
  );
  return named.filter(([id]) => !Object.hasOwn(state.characters, id));
}

/** An id in the likeness of a name, that no character has and no numbered copy would clash with.
 * @param {Table} table @param {string} name @param {string[]} [reserved] */
export function freeId({ characters }, name, reserved = []) {
  const stem = (name.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? ["character"]).join("-");
  const taken = [...characters.map(({ id }) => id), ...reserved];
  for (let count = 1; ; count++) {
    const id = [...stem].slice(0, LONGEST_ID).join("") + (count > 1 ? count : "");
    if (!taken.some((other) => other === id || other.startsWith(`${id}-`))) return id;
  }
}

/** An id that tells nothing. Players get an NPC's, which must not outlast a change of name. */
function blankId() {
  return crypto.getRandomValues(new BigUint64Array(1))[0].toString(36);
}
