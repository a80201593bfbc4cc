/** The buttons, the slider and the keys that move the playhead. */

import { button, byId, h, labelled, select, svg } from "../shared/dom.js";

/** How long an action stays on show, at 1×. */
const DWELL = 1800;
const SPEEDS = ["0.5", "1", "2", "4", "8"];
const ICONS = {
  start: "M2 2h2v12H2zM14 2v12L5 8z",
  back: "M11 2 5 8l6 6 1.4-1.4L7.8 8l4.6-4.6z",
  forward: "m5 2 6 6-6 6-1.4-1.4L8.2 8 3.6 3.4z",
  end: "M12 2h2v12h-2zM2 2v12l9-6z",
};

/** @param {import("./playhead.js").Playhead} playhead @returns Its `seek` also pauses; call `draw` for each frame. */
export function transport(playhead) {
  const scrubber = /** @type {HTMLInputElement} */ (byId("scrubber"));
  const speed = select(
    SPEEDS.map((times) => [times, `${times}×`]),
    "1",
  );
  const playButton = button("Play", () => (playing ? pause() : play()), { class: "primary play" });
  /** Stands for the run in progress, so that an earlier one can tell that it is over. @type {object | undefined} */
  let playing;

  function pause() {
    playing = undefined;
    playButton.textContent = "Play";
  }

  async function play() {
    const run = {};
    playing = run;
    playButton.textContent = "Pause";
    try {
      if (playhead.frame.isLast) await playhead.seek(0);
      while (playing === run) {
        await playhead.step(1);
        if (playhead.frame.isLast) break;
        await new Promise((wake) => setTimeout(wake, DWELL / Number(speed.value)));
      }
    } finally {
      if (playing === run) pause();
    }
  }

  /** @param {number} seq @param {import("./chapters.js").Chapter} [chapter] */
  function seek(seq, chapter) {
    pause();
    return playhead.seek(seq, chapter);
  }

  /** @param {1 | -1} way */
  function step(way) {
    pause();
    return playhead.step(way);
  }

  /** @type {Record<string, HTMLElement>} */
  const keys = {
    Home: iconButton("To the start", ICONS.start, () => seek(0)),
    ArrowLeft: iconButton("Step back", ICONS.back, () => step(-1)),
    k: playButton,
    ArrowRight: iconButton("Step forward", ICONS.forward, () => step(1)),
    End: iconButton("To the end", ICONS.end, () => seek(Infinity)),
  };
  for (const [key, control] of Object.entries(keys)) control.setAttribute("aria-keyshortcuts", key);
  addEventListener("keydown", (event) => {
    const isTaken = /** @type {Element} */ (event.target).closest("dialog, select");
    if (isTaken || !playhead.frame || event.altKey || event.ctrlKey || event.metaKey || !keys[event.key])
      return;
    event.preventDefault();
    keys[event.key].click();
  });
  scrubber.oninput = () => seek(scrubber.valueAsNumber);
  byId("transport").append(
    ...Object.values(keys),
    h("div", { class: "inline speed" }, labelled("Speed", speed)),
  );

  /** @param {import("./playhead.js").Frame} frame */
  function draw({ seq, stretch }) {
    byId("controls").inert = false;
    Object.assign(scrubber, { min: stretch.after, max: stretch.last, value: seq });
    scrubber.style.setProperty("--steps", String(stretch.last - stretch.after + 1));
    byId("position").textContent = `${seq} of ${stretch.last}`;
  }

  return { seek, pause, draw };
}

/** @param {string} label @param {string} path @param {() => unknown} onclick */
function iconButton(label, path, onclick) {
  const icon = svg("svg", { viewBox: "0 0 16 16", "aria-hidden": true }, svg("path", { d: path }));
  return button(icon, onclick, { class: "icon", "aria-label": label, title: label });
}
