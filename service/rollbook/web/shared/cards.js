/** A character at a glance. */

import { h } from "./dom.js";

/** @typedef {import("../client.js").Bar} Bar */

/** The `severity` at which a character is out of the fight. */
export const DOWN = 4;

const HUES = [205, 28, 145, 290, 355, 55, 180, 325, 95, 245];

/** Player characters come first, so that theirs do not change as NPCs come and go. @param {State} state @param {string} id */
export function hueOf(state, id) {
  const everyone = Object.values(state.characters).sort((a, b) => Number(a.npc) - Number(b.npc));
  return HUES[
    Math.max(
      0,
      everyone.findIndex((character) => character.id === id),
    ) % HUES.length
  ];
}

/** From 0 to 1. Without numbers, it is a step for each health word. @param {Character} character */
export function healthOf({ bars, severity }) {
  return bars?.length && !bars[0].limitless ? share(bars[0]) : Math.max(0, 1 - severity / DOWN);
}

/** @param {Character} character @param {State} state */
export function crest({ id, name }, state) {
  const initials = name.match(/\d+$|(?<![\p{L}\p{N}])\p{L}/gu) ?? [];
  const style = { "--hue": hueOf(state, id) };
  return h(
    "span",
    { class: "crest", style, "aria-hidden": true },
    initials[0],
    initials.length > 1 && initials.at(-1),
  );
}

/**
 * @param {Character} character @param {State} state
 * @param {Fields} [attributes] With an `onclick`, the card is a button.
 */
export function card(character, state, attributes = {}) {
  const { id, name, caption, health, severity, bars, hidden } = character;
  const conditions = new Set([...character.conditions, ...(character.effects ?? []).map(nameOfEffect)]);
  conditions.delete(health);
  const marks = { "data-key": id, "data-severity": severity, "data-waiting": state.waiting_for.includes(id) };
  return h(
    attributes.onclick ? "button" : "div",
    { class: "card", ...marks, ...attributes },
    crest(character, state),
    h(
      "span",
      { class: "heading" },
      h("span", { class: "name" }, name),
      h("span", { class: "health" }, severity || !caption || character.npc ? health : caption),
    ),
    h("span", { class: "bars" }, bars?.length ? bars.map(bar) : track(healthOf(character), "stepped")),
    (hidden || conditions.size > 0) &&
      h(
        "span",
        { class: "chips" },
        hidden && h("span", { class: "chip secret" }, "hidden"),
        [...conditions].map((condition) => h("span", { class: "chip" }, condition)),
      ),
  );
}

/** @param {Fields} effect */
function nameOfEffect({ name }) {
  return name;
}

/** A bar with no maximum has no track, and shows only while it holds something.
 * @param {Bar} numbers @param {number} index */
function bar(numbers, index) {
  const { name, value, limitless } = numbers;
  if (limitless && !value && index) return null;
  return h(
    "span",
    { class: index ? "bar reserve" : "bar", "data-key": name },
    h("span", { class: "label" }, name),
    limitless ? h("span") : track(share(numbers)),
    barFigures(numbers),
  );
}

/** @param {Bar} numbers */
export function barFigures({ value, maximum, limitless }) {
  return h("span", { class: "figures" }, h("b", {}, value), !limitless && `/${maximum}`);
}

/** @param {number} filled @param {string} [kind] */
function track(filled, kind = "") {
  return h("span", { class: `track ${kind}`, style: { "--filled": `${(100 * filled).toFixed(1)}%` } });
}

/** @param {Bar} numbers */
function share({ value, maximum }) {
  return maximum > 0 ? Math.min(1, Math.max(0, value / maximum)) : 0;
}
