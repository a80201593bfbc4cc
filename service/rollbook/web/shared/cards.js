/** A character at a glance. */

import { channelsOf, hueIn, inkOn } from "./colours.js";
import { h } from "./dom.js";
import { nameTag, partsOf } from "./names.js";
import { portrait } from "./portraits.js";

/** @typedef {import("../client.js").Bar} Bar */

/** The `severity` at which a character is out of the fight. */
export const DOWN = 4;

const HUES = [205, 28, 145, 290, 355, 55, 180, 325, 95, 245];

/** The hue of a character's own colour, or else one by its place. @param {State} state @param {string} id */
export function hueOf(state, id) {
  const colour = state.characters[id]?.colour;
  if (colour) return hueIn(channelsOf(colour));
  // Player characters come first, so that theirs do not change as NPCs come and go.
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

/** A character's portrait or, until that has loaded, its initials. @param {Character} character @param {State} state */
export function crest(character, state) {
  const { stem, copy } = partsOf(character.name);
  const [first = [...stem][0], ...later] = stem.match(/(?<![\p{L}\p{M}\p{N}'’])[\p{L}\p{N}]/gu) ?? [];
  const mark = copy.trim().replace("#", "");
  const initials = mark.length > 2 ? mark : first + (mark || (later.at(-1) ?? ""));
  const style = { "--hue": hueOf(state, character.id), ...colouring(character) };
  return h(
    "span",
    { class: "crest", style, "aria-hidden": true, "data-long": mark.length > 1 },
    initials,
    character.portrait && [portrait(character.portrait), mark && h("i", { "data-copy": mark })],
  );
}

/** The colour that the GM gave, if any, with an ink that reads on it. @param {Character} character */
function colouring({ colour }) {
  return colour ? { "--colour": colour, "--on-colour": inkOn(channelsOf(colour)) } : {};
}

/**
 * @param {Character} character @param {State} state
 * @param {Fields} [attributes] With an `onclick`, the card is a button.
 */
export function card(character, state, attributes = {}) {
  const { id, name, caption, health, severity, bars, hidden } = character;
  const conditions = conditionsOf(character);
  const marks = { "data-key": id, "data-severity": severity, "data-waiting": state.waiting_for.includes(id) };
  const word = h("span", { class: "health" }, severity || !caption || character.npc ? health : caption);
  return h(
    attributes.onclick ? "button" : "div",
    { class: "card", style: colouring(character), ...marks, ...attributes },
    crest(character, state),
    h("span", { class: "heading" }, nameTag(name), bars?.length ? word : null),
    bars?.length
      ? h("span", { class: "bars" }, bars.map(bar))
      : h("span", { class: "bars closed" }, track(healthOf(character), "stepped"), word),
    (hidden || conditions.length > 0) &&
      h(
        "span",
        { class: "chips" },
        hidden && h("span", { class: "chip secret" }, "hidden"),
        conditions.map((condition) => h("span", { class: "chip" }, condition)),
      ),
  );
}

/** Its conditions and effects, each once, without what the card says elsewhere. @param {Character} character */
function conditionsOf({ conditions, effects = [], health, hidden }) {
  const said = new Set([health.toLowerCase(), hidden && "hidden"]);
  /** @type {string[]} */
  const all = [...conditions, ...effects.map((/** @type {Fields} */ { name }) => name)];
  return all.filter((words) => !said.has(words.toLowerCase()) && said.add(words.toLowerCase()));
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
