/** What a sheet comes to as it is typed: its points, bars and ratings, and what is still wrong with it. */

import { h } from "../../shared/dom.js";
import { explained } from "../../shared/faults.js";
import { caution, figure } from "../odds.js";

/** @param {Table} table @param {Command} command @param {(built: Character) => void} show
 * @returns {Promise<Child>} */
export async function appraisal(table, command, show) {
  try {
    const { changes, budgets, sections } = await table.session.preview(command);
    /** @type {Character[]} */
    const [built] = Object.values(changes?.characters ?? {});
    if (built) show(built);
    return built && standing(built, sections, built.npc ? [] : budgets);
  } catch (error) {
    const { body, code } = /** @type {Fields} */ (error);
    if (code === "nothing_to_change") return null;
    return [h("div", { class: "odds" }, spending(body?.budgets)), caution(explained(error))];
  }
}

/** The first section of figures is the one that a game leads with.
 * @param {Character} character @param {Fields[]} [sections] @param {Fields[]} [budgets] */
export function standing({ bars = [] }, sections = [], budgets = []) {
  const levels = bars.map(({ name, value, maximum, limitless }) =>
    figure(limitless || value === maximum ? String(value) : `${value}/${maximum}`, name),
  );
  /** @type {Fields[]} */
  const ratings = sections.find(({ figures }) => figures)?.entries ?? [];
  return [
    h("div", { class: "odds" }, spending(budgets), levels),
    h(
      "ul",
      { class: "ratings" },
      ratings.map(({ label, value }) => h("li", {}, `${label} `, h("b", {}, value))),
    ),
  ];
}

/** @param {Fields[]} [budgets] */
function spending(budgets) {
  return budgets?.map(({ name, spent, available }) =>
    figure(`${spent} / ${available}`, name, spent > available ? "over" : "chief"),
  );
}
