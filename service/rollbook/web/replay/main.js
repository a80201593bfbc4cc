/** The replay: a session's past, as any audience saw it. */

import { toastFailures } from "../shared/dialogs.js";
import { button, byId, labelled, patch, select } from "../shared/dom.js";
import { linkTo, settings } from "../shared/links.js";
import { open } from "../shared/seat.js";
import { chaptersOf } from "./chapters.js";
import { drawChart } from "./chart.js";
import { Playhead } from "./playhead.js";
import { drawScene } from "./scene.js";
import { offerFork, offerHighlight } from "./takeaways.js";
import { transport } from "./transport.js";

/** Browsers refuse a page that rewrites its address as fast as a slider moves. */
const BOOKMARK_DELAY = 250;

toastFailures();
open("replay", async ({ session, about }) => {
  const chapters = await chaptersOf(session, about.seq);
  const picker = select(chapters.map(({ id, title }) => [id, title]));
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  let bookmarking;

  const playhead = new Playhead(session, (frame) => {
    drawScene(frame);
    drawChart(frame, controls.seek);
    controls.draw();
    clearTimeout(bookmarking);
    bookmarking = setTimeout(() => bookmark({ at: frame.seq, fight: picker.value }), BOOKMARK_DELAY);
  });
  const controls = transport(playhead);

  function followAddress() {
    const chosen = settings();
    const chapter = chapters.find(({ id }) => id === chosen.get("fight")) ?? chapters[0];
    const at = Number.parseInt(chosen.get("at") ?? "", 10);
    picker.value = chapter.id;
    return controls.seek(Number.isNaN(at) ? chapter.last : at, chapter);
  }

  picker.onchange = () => controls.seek(0, chapters[picker.selectedIndex]);
  addEventListener("hashchange", followAddress);
  byId("chapters").append(labelled("Show", picker));
  byId("table").setAttribute("href", linkTo("table", { as: session.as }));
  await followAddress();

  const own = session.service.session(session.id);
  const highlight = () => offerHighlight(own, about, Math.max(1, playhead.seq), playhead.stretch.last);
  const fork = () => offerFork(own, about, playhead.seq);
  byId("takeaways").addEventListener("click", controls.pause);
  patch(
    byId("takeaways"),
    // A player's token can act, so it has no place in an overlay's link.
    about.seq > 0 && about.you.role !== "player" && button("Highlight", highlight),
    about.you.role === "gm" && button("Fork from here", fork),
  );
});

/** @param {Fields} place */
function bookmark(place) {
  history.replaceState(null, "", linkTo("replay", { ...Object.fromEntries(settings()), ...place }));
}
