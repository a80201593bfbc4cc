/** The overlay. Whatever goes wrong, it shows nothing of it: at worst it goes blank. */

import { serviceFor, sessionId, settings } from "../shared/links.js";
import { Director } from "./director.js";
import { playHighlight } from "./highlights.js";
import { matchTheme } from "./theme.js";
import { chooseWidgets } from "./widgets.js";

const RETRY = 5000;

const chosen = settings();
chooseWidgets(chosen.get("widgets"));
for (const [name, value] of chosen) {
  if (name.startsWith("--")) document.documentElement.style.setProperty(name, value);
}
addEventListener("hashchange", () => location.reload());

// Even a GM's token puts only the audience's view on air.
const session = serviceFor(chosen.get("token") ?? "").session(sessionId, "spectator");
const director = new Director(positive("pace") ?? 1);

function restyle() {
  matchTheme();
  director.redraw();
}
restyle();
addEventListener("resize", restyle);
// OBS adds its Custom CSS to the head after the page has loaded, and that may bring fonts.
document.head.addEventListener("load", restyle, { capture: true });
document.fonts.addEventListener("loadingdone", restyle);

/** An option's number, unless it is no number above 0. @param {string} name */
function positive(name) {
  const number = Number(chosen.get(name));
  return number > 0 ? number : undefined;
}

function followLive() {
  session.watch({
    onState: (state) => director.cut(state),
    onAction: (action, state) => director.cue({ action, state }),
    onEnd: () => director.cut(undefined),
  });
}

function showHighlight() {
  const again = () => setTimeout(showHighlight, RETRY);
  playHighlight(session, director, positive("from") ?? 1, positive("to") ?? Infinity).then(
    () => chosen.has("loop") && again(),
    ({ status }) => (status === 0 || status >= 429 ? again() : director.cut(undefined)),
  );
}

if (chosen.has("from")) showHighlight();
else followLive();
