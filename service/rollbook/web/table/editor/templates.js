/** Starting a new sheet from a template, which is copied into the form. */

import { h, labelled, select } from "../../shared/dom.js";
import { sheetSchema } from "./layout.js";
import { same } from "./shelves.js";

/**
 * A sheet under a choice of templates. Picking one fills in every field that the user has not changed.
 * @param {Table} table @param {boolean} npc @param {(sheet: Fields) => import("./layout.js").SheetControls} make
 */
export function templated(table, npc, make) {
  const templates = new Map(table.isGm ? table.shelf("templates").map((each) => [each.name, each]) : []);
  /** @type {Fields} */
  const typed = {};
  let sheet = make(blankSheet(table, npc));
  let first = sheet.read();

  const picker = select([
    ["", "None"],
    ...[...templates.keys()].map((name) => /** @type {[string, string]} */ ([name, name])),
  ]);
  picker.oninput = () => {
    for (const [name, value] of Object.entries(sheet.read()))
      if (!same(value, first[name])) typed[name] = value;
    const template = templates.get(picker.value) ?? blankSheet(table, npc);
    const old = sheet.element;
    sheet = make({ ...template, ...(npc && { npc }), ...JSON.parse(JSON.stringify(typed)) });
    first = sheet.read();
    old.replaceWith(sheet.element);
  };
  const choice = templates.size > 0 && h("div", { class: "template" }, labelled("Template", picker));
  return {
    element: [choice, sheet.element],
    read: () => sheet.read(),
    show: (/** @type {Character} */ built) => sheet.show(built),
  };
}

/** The optional groups that most NPCs have stand ready to fill in. @param {Table} table @param {boolean} npc */
function blankSheet(table, npc) {
  const groups = Object.entries(sheetSchema(table).properties).filter(([, field]) => {
    const { nullable, required, "x-prominent": prominent } = table.game.plain(field);
    return npc && prominent && nullable && required?.length;
  });
  return { npc, ...Object.fromEntries(groups.map(([name]) => [name, {}])) };
}
