/** A map whose keys are fixed, such as a game's attributes: a box for each, in the game's order. */

import { fields } from "../controls.js";
import { group } from "../inputs.js";

/** @param {Table} table @param {Schema} schema @returns {string[] | undefined} */
export function keysOf({ game }, schema) {
  return game.plain(schema.propertyNames ?? {}).enum;
}

/** A box shows its default, and goes back to that when it is cleared.
 * @param {Schema} schema @param {Slot} slot @returns {Control} */
export function scores(schema, { table, label, value }) {
  const keys = keysOf(table, schema) ?? [];
  const { nullable, ...number } = table.game.plain(schema.additionalProperties);
  const properties = Object.fromEntries(keys.map((key) => [key, { ...number, ...schema["x-keys"]?.[key] }]));
  /** @param {Fields} [given] */
  const completed = (given) =>
    Object.fromEntries(
      keys
        .map((key) => [key, given?.[key] ?? properties[key].default])
        .filter(([, each]) => each !== undefined),
    );
  const { element, read } = fields({ properties }, { table, label, value: completed(value) }, keys);
  const box = group(label, element, schema.description);
  box.classList.add("scores");
  box.addEventListener("focusin", ({ target }) => target instanceof HTMLInputElement && target.select());
  return { element: box, read: () => completed(read()) };
}
