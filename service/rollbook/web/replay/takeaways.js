/** What can be made from a moment: a highlight for the overlay, or a fork. */

import { copyable, dialog } from "../shared/dialogs.js";
import { h, labelled } from "../shared/dom.js";
import { linkTo } from "../shared/links.js";
import { form } from "../shared/submitting.js";

/** @type {string | undefined} */
let audienceToken;

/** @param {Session} own In the token's own view. @param {Fields} about @param {number} from @param {number} to */
export function offerHighlight(own, about, from, to) {
  const [first, last] = [from, to].map((value) =>
    h("input", { type: "number", required: true, min: 1, max: about.seq, value }),
  );
  const loop = h("input", { type: "checkbox" });
  const link = h("div", { role: "status" });
  const fields = [
    h("p", { class: "muted" }, "The overlay plays these actions as the audience saw them."),
    h("div", { class: "row" }, labelled("From action", first), labelled("To action", last)),
    h("label", { class: "tick" }, loop, "Play it again and again"),
  ];
  async function makeLink() {
    link.replaceChildren();
    if (first.valueAsNumber > last.valueAsNumber) throw new Error("The highlight ends before it begins.");
    // The link goes into streaming software, so it never carries the GM's token.
    const body = { role: "spectator", name: "Highlights" };
    audienceToken ??=
      about.you.role === "gm" ? (await own.request("POST", "/tokens", { body })).token : own.service.token;
    const range = { from: first.valueAsNumber, to: last.valueAsNumber, loop: loop.checked && 1 };
    link.append(copyable("Overlay link", linkTo("overlay", { token: audienceToken, ...range })));
  }
  return dialog("Highlight", () => [form(fields, "Make the link", makeLink), link]);
}

/** @param {Session} own In the token's own view. @param {Fields} about @param {number} at */
export function offerFork(own, about, at) {
  const name = h("input", { required: true, value: about.name });
  const fields = [
    h("p", { class: "muted" }, `A new session goes on from action ${at}. This one stays as it is.`),
    labelled("Name", name),
  ];
  async function fork() {
    const { id, gm_token } = await own.request("POST", "/forks", { body: { at, name: name.value } });
    location.assign(linkTo("table", { token: gm_token }, id));
  }
  return dialog("Fork from here", () => form(fields, "Fork", fork));
}
