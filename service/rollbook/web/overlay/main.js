/** The overlay. Whatever goes wrong, it shows nothing of it: at worst it goes blank. */

import { byId } from "../shared/dom.js";
import { serviceFor, sessionId, settings } from "../shared/links.js";
import { loadReel, REEL_LENGTH } from "../shared/reel.js";
import { Director } from "./director.js";
import { WIDGETS } from "./widgets.js";

const RETRY = 5000;

const chosen = settings();
const shown = chosen.get("widgets")?.split(",") ?? WIDGETS;
for (const widget of WIDGETS) byId(widget).hidden = !shown.includes(widget);
byId("stage").classList.toggle("solo", shown.length === 1);
for (const [name, value] of chosen) {
  if (name.startsWith("--")) document.documentElement.style.setProperty(name, value);
}
addEventListener("hashchange", () => location.reload());

// Even a GM's token puts only the audience's view on air.
const session = serviceFor(chosen.get("token") ?? "").session(sessionId, "spectator");
const director = new Director(Number(chosen.get("pace")) || 1);

function followLive() {
  session.watch({
    onState: (state) => director.cut(state),
    onAction: (action, state) => director.cue({ action, state }),
    onEnd: () => director.cut(undefined),
  });
}

/** @param {number} from @param {number} to */
async function playHighlight(from, to) {
  const last = Math.min(to, (await session.get("")).seq);
  for (let after = from - 1; after < last; after += REEL_LENGTH) {
    const reel = await loadReel(session, after, Math.min(last, after + REEL_LENGTH));
    director.cut(reel.opening);
    for (const moment of reel.moments) await director.perform(moment);
  }
}

function showHighlight() {
  const again = () => setTimeout(showHighlight, RETRY);
  playHighlight(Math.max(1, Number(chosen.get("from"))), Number(chosen.get("to")) || Infinity).then(
    () => chosen.has("loop") && again(),
    ({ status }) => (status === 0 || status >= 429 ? again() : director.cut(undefined)),
  );
}

if (chosen.has("from")) showHighlight();
else followLive();
