/** Health over one reel: a lane for each character, and a mark where each round begins. */

import { healthOf, hueOf } from "../shared/cards.js";
import { byId, h, patch, svg } from "../shared/dom.js";
import { nameTag } from "../shared/names.js";

/** @typedef {import("../shared/reel.js").Reel} Reel */

const MOST_LANES = 12;
/** The share of the width that a round's label needs. */
const LABEL_WIDTH = 0.12;

/** @type {Reel | undefined} */
let drawn;

/** @param {import("./playhead.js").Frame} frame @param {(seq: number) => void} seek */
export function drawChart({ reel, seq }, seek) {
  byId("chart").style.setProperty("--playhead", `${100 * across(reel, seq + 0.5)}%`);
  if (reel === drawn || !reel.last) return;
  drawn = reel;
  const states = [reel.opening, ...reel.moments.map(({ state }) => state)];
  const everyone = [...new Set(states.flatMap(({ characters }) => Object.keys(characters)))];
  const lanes = everyone.map((id) => laneOf(id, states));
  const telling = [...lanes].sort((a, b) => b.swing - a.swing).slice(0, MOST_LANES);
  const shown = lanes.filter((lane) => telling.includes(lane));

  /** @param {MouseEvent} event */
  const onclick = ({ clientX, currentTarget }) => {
    const { left, width } = /** @type {Element} */ (currentTarget).getBoundingClientRect();
    seek(reel.after + Math.floor(((clientX - left) / width) * (reel.last - reel.after + 1)));
  };
  byId("chart").style.setProperty("--lanes", String(Math.max(1, shown.length)));
  const left = lanes.length - shown.length;
  patch(
    byId("chart"),
    h("figcaption", { class: "eyebrow" }, "Health"),
    h(
      "div",
      { class: "names", "aria-hidden": true },
      shown.map(({ name }) => nameTag(name)),
    ),
    h(
      "div",
      { class: "plot", onclick },
      rounds(reel, states),
      shown.map((lane) => area(lane, reel)),
    ),
    h(
      "small",
      {},
      `Actions ${reel.after + 1} to ${reel.last}`,
      left > 0 && `, without ${left} who changed least`,
    ),
  );
}

/** Each seq, the opening's included, has an equal share of the width. @param {Reel} reel @param {number} seq */
function across({ after, last }, seq) {
  return (seq - after) / (last - after + 1);
}

/** @param {string} id @param {State[]} states */
function laneOf(id, states) {
  const present = states.filter(({ characters }) => Object.hasOwn(characters, id));
  const healths = present.map(({ characters }) => healthOf(characters[id]));
  const [first, last] = [present[0], present[present.length - 1]];
  return {
    name: last.characters[id].name,
    summary: `${first.characters[id].health} at first, ${last.characters[id].health} at the end`,
    hue: hueOf(last, id),
    swing: Math.max(...healths) - Math.min(...healths),
    samples: states.map((state) => ({ seq: state.seq, health: healths[present.indexOf(state)] ?? 0 })),
  };
}

/** @param {ReturnType<typeof laneOf>} lane @param {Reel} reel */
function area({ name, summary, hue, samples }, reel) {
  const steps = samples.map(
    ({ seq, health }) => `H${across(reel, seq).toFixed(4)}V${(1 - health).toFixed(3)}`,
  );
  const line = `M0 ${1 - samples[0].health}${steps.join("")}H1`;
  const box = { viewBox: "0 0 1 1", preserveAspectRatio: "none", style: { "--hue": hue } };
  return svg(
    "svg",
    { ...box, role: "img", "aria-label": `${name}: ${summary}` },
    svg("path", { class: "fill", d: `${line}V1H0Z` }),
    svg("path", { class: "line", d: line }),
  );
}

/** @param {Reel} reel @param {State[]} states */
function rounds(reel, states) {
  const starts = states.filter(
    ({ encounter }, index) => encounter && encounter.round !== states[index - 1]?.encounter?.round,
  );
  let freeFrom = 0;
  return starts.map(({ seq, encounter }) => {
    const place = across(reel, seq);
    const hasRoom = place >= freeFrom && place <= 1 - LABEL_WIDTH / 2;
    if (hasRoom) freeFrom = place + LABEL_WIDTH;
    return h(
      "span",
      { class: "round", style: { left: `${100 * place}%` } },
      hasRoom && `R${encounter?.round}`,
    );
  });
}
