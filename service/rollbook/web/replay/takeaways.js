/** What can be made from the moment on show: a highlight for the overlay, or a fork. */

import { copyable, dialog } from "../shared/dialogs.js";
import { button, byId, h, labelled, patch } from "../shared/dom.js";
import { linkTo } from "../shared/links.js";
import { form } from "../shared/submitting.js";
import { readTokens } from "../shared/tokens.js";

/** @typedef {import("./playhead.js").Frame} Frame */

/** The token that this page's highlights share. @type {Fields | undefined} */
let made;

/**
 * @param {import("../shared/seat.js").Seat} seat @param {import("./playhead.js").Playhead} playhead
 * @param {import("./reels.js").Reels} reels @param {() => void} pause
 * @returns What draws the buttons.
 */
export function takeaways({ session, about }, playhead, reels, pause) {
  const own = session.service.session(session.id);
  const { role } = about.you;
  /** @param {string} label @param {(frame: Frame) => unknown} offer */
  const offering = (label, offer) =>
    button(label, () => {
      pause();
      playhead.stay();
      return offer(playhead.frame);
    });
  return () =>
    patch(
      byId("takeaways"),
      // A player's token can act, so it has no place in an overlay's link.
      reels.head > 0 &&
        role !== "player" &&
        offering("Highlight", (frame) => offerHighlight(own, role, frame, reels.head)),
      role === "gm" && offering("Fork from here", (frame) => offerFork(own, frame)),
    );
}

/** @param {Session} own In the token's own view. @param {string} role @param {Frame} frame @param {number} head */
function offerHighlight(own, role, { seq, action, stretch }, head) {
  const [first, last] = [action?.seq ?? Math.min(seq + 1, stretch.last), stretch.last].map((value) =>
    h("input", { type: "number", required: true, min: 1, max: head, value }),
  );
  const loop = h("input", { type: "checkbox" });
  const link = h("div", { role: "status" });
  const fields = [
    h("p", { class: "muted" }, "The overlay plays these actions for the audience, as the story now stands."),
    h("div", { class: "row" }, labelled("From action", first), labelled("To action", last)),
    h("label", { class: "tick" }, loop, "Play it again and again"),
  ];
  async function makeLink() {
    link.replaceChildren();
    if (first.valueAsNumber > last.valueAsNumber) throw new Error("The highlight ends before it begins.");
    const token = role === "gm" ? await audienceToken(own) : own.service.token;
    const range = { from: first.valueAsNumber, to: last.valueAsNumber, loop: loop.checked && 1 };
    link.append(copyable("Overlay link", linkTo("overlay", { token, ...range })));
  }
  return dialog("Highlight", () => [form(fields, "Make the link", makeLink), link]);
}

/** A spectator's token that works now. The link goes into streaming software, so it never carries the GM's.
 * @param {Session} own @returns {Promise<string>} */
async function audienceToken(own) {
  const works = made && (await readTokens(own)).some(({ id, confirmed }) => id === made?.id && confirmed);
  if (!works)
    made = await own.request("POST", "/tokens", { body: { role: "spectator", name: "Highlights" } });
  return made?.token;
}

/** @param {Session} own In the token's own view. @param {Frame} frame */
function offerFork(own, { seq, action }) {
  const name = h("input", { maxlength: 100, autocomplete: "off" });
  const fields = [
    h("p", { class: "muted" }, `A new session goes on from action ${seq}. This one stays as it is.`),
    action?.seq === seq && h("p", { class: "prose" }, action.summary),
    labelled("Name", name, `Left empty, it is this session’s name and “(fork at ${seq})”.`),
  ];
  async function fork() {
    const body = { at: seq, name: name.value.trim() || undefined };
    const { id, gm_token } = await own.request("POST", "/forks", { body });
    location.assign(linkTo("table", { token: gm_token }, id));
  }
  return dialog("Fork from here", () => form(fields, "Fork", fork));
}
