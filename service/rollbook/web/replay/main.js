/** The replay: a session's past, as any audience saw it, up to whatever has just happened. */

import { toastFailures } from "../shared/dialogs.js";
import { byId, h, labelled, patch } from "../shared/dom.js";
import { linkTo, settings } from "../shared/links.js";
import { open, shut } from "../shared/seat.js";
import { Chapters } from "./chapters.js";
import { drawChart } from "./chart.js";
import { Playhead } from "./playhead.js";
import { Reels } from "./reels.js";
import { drawScene } from "./scene.js";
import { takeaways } from "./takeaways.js";
import { transport } from "./transport.js";

/** @typedef {import("./playhead.js").Frame} Frame */

/** Browsers refuse a page that rewrites its address as fast as a slider moves. */
const BOOKMARK_DELAY = 250;

toastFailures();
open("replay", async (seat) => {
  const { session, about } = seat;
  const [chapters, reels] = [new Chapters(session, about.seq), new Reels(session, about.seq)];
  const picker = h("select", { onchange: async () => controls.seek(0, await chapters.find(picker.value)) });
  const playhead = new Playhead(session, reels, { show, showLoading: () => showStatus("Loading…") });
  const controls = transport(playhead);
  const drawTakeaways = takeaways(seat, playhead, reels, controls.pause);
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  let bookmarking;
  let isConnected = true;

  /** @param {Frame} frame */
  function show(frame) {
    // A move may land after the session has closed, and its parts have left the page.
    if (!byId("replay")) return;
    drawScene(frame);
    drawChart(frame, controls.seek);
    drawTakeaways();
    controls.draw(frame);
    patch(
      picker,
      chapters.all.map(({ id, title }) => h("option", { value: id, "data-key": id }, title)),
    );
    if (picker.value !== frame.chapter.id) picker.value = frame.chapter.id;
    showStatus(frame.isLast && !frame.chapter.end ? "Following new actions" : "");
    clearTimeout(bookmarking);
    bookmarking = setTimeout(() => bookmark(frame), BOOKMARK_DELAY);
  }

  /** @param {string} status */
  function showStatus(status) {
    patch(byId("status"), isConnected ? status : "Reconnecting…");
  }

  async function followAddress() {
    clearTimeout(bookmarking);
    const chosen = settings();
    const at = Number.parseInt(chosen.get("at") ?? "", 10);
    await controls.seek(Number.isNaN(at) ? Infinity : at, await chapters.find(chosen.get("fight")));
  }

  /** An open dialog is about the moment on show, so that stays. */
  function catchUp() {
    return playhead.catchUp(
      () => !document.querySelector("dialog"),
      ({ id }) => chapters.find(id),
    );
  }

  byId("table").setAttribute("href", linkTo("table", { as: session.as }));
  await followAddress();
  byId("chapters").append(labelled("Show", picker));
  addEventListener("hashchange", followAddress);
  session.watch({
    after: about.seq,
    // The history is another, as after a restore.
    onState: (_, reset) => reset && location.reload(),
    onAction(action, state) {
      chapters.add(action);
      reels.add({ action, state });
      catchUp();
    },
    onStatus(live) {
      isConnected = live;
      if (live) catchUp();
      else showStatus("");
    },
    onEnd: (_, reason) => shut(reason),
  });
});

/** @param {Frame} frame */
function bookmark({ seq, chapter }) {
  const place = { ...Object.fromEntries(settings()), at: seq, fight: chapter.id };
  history.replaceState(null, "", linkTo("replay", place));
}
