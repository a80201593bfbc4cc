/** Who is at this page, and whose view they have chosen. The table and the replay both start here. */

import { byId, h, labelled, select } from "./dom.js";
import { linkTo, serviceFor, sessionId, settings } from "./links.js";
import { changeSeat, keep, recall } from "./memory.js";

/**
 * @typedef {object} Seat
 * @property {Session} session In the chosen view.
 * @property {Fields} about The session's `name`, `system` and `seq`.
 * @property {{id: string, name: string, role: string, characters: string[]}} you As the view has it.
 * @property {boolean} isGm
 */

/** Run a page, or say why it cannot open. @param {"table" | "replay"} page @param {(seat: Seat) => unknown} run */
export async function open(page, run) {
  const view = settings().get("as");
  addEventListener("hashchange", () => {
    if (settings().has("token") || settings().get("as") !== view) location.reload();
  });
  try {
    await run(await takeSeat(page, view ?? undefined));
  } catch (error) {
    shut(/** @type {Error} */ (error).message);
  }
}

/** @param {string} reason */
export function shut(reason) {
  const home = h("a", { href: "../" }, "Go to the front page");
  const notice = [h("h1", {}, "This session cannot be opened"), h("p", { role: "alert" }, reason), home];
  document.body.replaceChildren(h("main", { class: "shut panel" }, notice), byId("toast"));
}

/** @param {"table" | "replay"} page @param {string} [view] @returns {Promise<Seat>} */
async function takeSeat(page, view) {
  const token = takeToken();
  if (!token) throw new Error("This link has no token, and this browser holds none. Ask the GM for a link.");
  const service = serviceFor(token);
  const [own, session] = [service.session(sessionId), service.session(sessionId, view)];
  const [about, narrowed] = await Promise.all([own.get(""), view && session.get("")]).catch((problem) => {
    const isRemembered = recall("sessions")?.[sessionId]?.token === token;
    if (problem.status === 401 && isRemembered) changeSeat(sessionId, { refused: true });
    throw problem;
  });
  remember(about, token);

  document.title = `${about.name} · Rollbook`;
  byId("title").textContent = about.name;
  if (about.you.role === "gm") offerViews(page, own, view);
  const you = view === "spectator" || view === "player" ? AUDIENCE : (narrowed || about).you;
  return { session, about, you, isGm: you.role === "gm" };
}

const AUDIENCE = { id: "audience", name: "Audience", role: "spectator", characters: [] };

/** The token leaves the address bar, where it could be copied by mistake or seen on a stream. */
function takeToken() {
  const fragment = new URLSearchParams(location.hash.slice(1));
  const given = fragment.get("token");
  if (given && keep(`token ${sessionId}`, given, "sessionStorage")) {
    fragment.delete("token");
    history.replaceState(null, "", `#${fragment}`);
  }
  return given ?? recall(`token ${sessionId}`, "sessionStorage") ?? recall("sessions")?.[sessionId]?.token;
}

/** A GM who tries a player's link stays the GM in other tabs. @param {Fields} about @param {string} token */
function remember({ name, system, you: { role } }, token) {
  const known = recall("sessions") ?? {};
  if (role !== "gm" && known[sessionId]?.role === "gm" && !known[sessionId].refused) return;
  keep("sessions", { ...known, [sessionId]: { name, system, role, token } });
}

/** @param {"table" | "replay"} page @param {Session} own @param {string} [view] */
async function offerViews(page, own, view) {
  /** @type {{tokens: Fields[]}} */
  const { tokens } = await own.get("/tokens");
  /** @type {[string, string][]} */
  const players = tokens
    .filter(({ role, confirmed }) => role === "player" && confirmed)
    .map(({ id, name }) => [id, name]);
  const picker = select([["", "GM"], ["spectator", "Audience"], ...players], view);
  picker.onchange = () =>
    location.assign(linkTo(page, { ...Object.fromEntries(settings()), as: picker.value }));
  byId("views").replaceChildren(labelled("View as", picker));
}
