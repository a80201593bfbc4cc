/** What a command would do, as the service foresees it. */

import { h } from "../shared/dom.js";
import { explained } from "../shared/faults.js";
import { capital, nameOf, percent } from "../shared/words.js";

const MOST_COLUMNS = 60;
const NO_ODDS = "Only the GM knows the odds against this foe.";
/** Why a move that is in order may still have no odds. @type {Record<string, string>} */
const EXCUSES = { no_odds: NO_ODDS, too_costly: "There are too many dice to work out the odds." };

/** The odds, the outcome if it is certain, or why there are none. @param {Table} table @param {Command} command
 * @returns {Promise<Child>} */
export async function forecast(table, command) {
  if (!table.isGm && aimsAtClosed(table, command)) return h("p", { class: "muted" }, NO_ODDS);
  try {
    return chances(await table.session.preview(command), table.state, command);
  } catch (error) {
    const excuse = EXCUSES[/** @type {Fields} */ (error).code];
    return excuse ? h("p", { class: "muted" }, excuse) : caution(explained(error));
  }
}

/** @param {Table} table @param {Command} command */
function aimsAtClosed({ game, state }, command) {
  const schema = game.schemaOf(command.type);
  const actors = game.fieldsWith(schema, "x-actor");
  return game
    .fieldsWith(schema, "x-character")
    .flatMap((field) => (actors.includes(field) ? [] : command[field]))
    .some((id) => state.characters[id]?.npc && !state.characters[id].open);
}

/** @param {string} text */
export function caution(text) {
  return h("p", { class: "caution" }, text);
}

/** @param {Fields} odds @param {State} state @param {Command} command @returns {Child} */
function chances({ certain, text, targets, tests, totals }, state, command) {
  if (certain) return text && h("p", { class: "muted prose" }, text);
  /** @param {Fields} test */
  const passing = ({ purpose, success }) => figure(percent(success), `to pass ${purpose}`);
  const sure = tests.filter((/** @type {Fields} */ { made }) => made > 0.999);
  const isObvious = targets.length === 1 && Object.values(command).flat().includes(targets[0].character);
  return [
    targets.map((/** @type {Fields} */ target) =>
      targetOdds(target, !isObvious && nameOf(state, target.character)),
    ),
    (sure.length > 0 || totals) &&
      h(
        "div",
        { class: "odds" },
        sure.map(passing),
        totals && [figure(totals.mean.toFixed(1), "on average"), spread(totals.values, "total")],
      ),
  ];
}

/** @param {Fields} odds @param {string | false} name */
function targetOdds({ attacked, hit, critical, damage, healing, down, dead }, name) {
  const harm = damage.values.filter((/** @type {Fields} */ { value }) => value > 0);
  return h(
    "div",
    { class: "odds" },
    name && h("b", { class: "whose" }, name),
    attacked && figure(percent(hit), "to hit", "chief"),
    critical > 0 && figure(percent(critical), "critical"),
    harm.length > 0 && figure(damage.mean.toFixed(1), "mean damage"),
    healing && figure(healing.mean.toFixed(1), "mean healing"),
    down > 0 && figure(percent(down), attacked ? "to fell" : "to be down"),
    dead > 0 && !attacked && figure(percent(dead), "to be dead"),
    spread(harm, "damage"),
  );
}

/** @param {string} number @param {string} meaning @param {string} [kind] */
export function figure(number, meaning, kind = "") {
  return h("span", { class: `figure ${kind}` }, h("b", {}, number), " ", h("small", {}, meaning));
}

/** A small bar chart, without the values that are too rare to see. @param {Fields[]} values @param {string} of */
function spread(values, of) {
  const peak = values.reduce((most, { chance }) => Math.max(most, chance), 0);
  const likely = values.filter(({ chance }) => chance > peak / 200);
  if (likely.length < 2 || likely.length > MOST_COLUMNS) return null;
  const range = `${likely[0].value} to ${likely.at(-1)?.value}`;
  const columns = likely.map(({ value, chance }) =>
    h("i", { style: { height: `${(100 * chance) / peak}%` }, title: `${value}: ${percent(chance)}` }),
  );
  return h(
    "span",
    { class: "spread", role: "img", "aria-label": `${capital(of)}: mostly ${range}` },
    h("span", {}, columns),
    h("small", {}, `${of} ${range}`),
  );
}
