/** Who is at this page, and whose view they have chosen. The table and the replay both start here. */

import { currentClaim, dropClaim, holdClaim, rememberSeat } from "./claims.js";
import { button, byId, h, labelled, patch } from "./dom.js";
import { serviceFor, sessionId } from "./links.js";
import { recall } from "./memory.js";
import { sourceLine, sourceTag, taggedName } from "./sources.js";
import { followTokens, knownTokens, readTokens } from "./tokens.js";

/**
 * @typedef {"table" | "replay"} Page
 * @typedef {import("./memory.js").Claim} Claim
 *
 * @typedef {object} Seat
 * @property {Session} session In the chosen view.
 * @property {Fields} about The session's `name`, `system` and `seq`.
 * @property {{id: string, name: string, role: string, characters: string[]}} you As the view has it.
 * @property {boolean} isGm
 *
 * @typedef {object} Early What is known before the service has answered.
 * @property {Session} session The same that the seat will have.
 * @property {Promise<string>} system The game's name: at once, if this browser has been here before.
 */

const AUDIENCE = { id: "audience", name: "Audience", role: "spectator", characters: [] };
const REFUSALS = [401, 403, 404, 422];
/** What a page waits for when it is about to be shut or loaded again. @type {Promise<never>} */
const NEVER = new Promise(() => {});

/** @type {Promise<Seat>} */
let seated = NEVER;

/**
 * Run a page, or say why it cannot open. The seat takes one round trip. `begin` is called once, before that,
 * so that the page's own requests travel beside it, and `run` is given what it returned.
 * @template T
 * @param {Page} page @param {(seat: Seat, begun: T) => unknown} run @param {(early: Early) => T} [begin]
 */
export async function open(page, run, begin) {
  const claim = currentClaim();
  addEventListener("hashchange", () => followAddress(page, claim));
  addEventListener("pageshow", ({ persisted }) => persisted && followAddress(page, claim));
  if (!claim) return explain("This link has no token, and this browser holds none. Ask the GM for a link.");
  holdClaim(page, claim);

  const session = serviceFor(claim.token).session(sessionId, claim.view);
  seated = takeSeat(page, claim, session);
  const system = recall("sessions")?.[sessionId]?.system ?? seated.then(({ about }) => about.system);
  const begun = /** @type {T} */ (begin?.({ session, system: Promise.resolve(system) }));
  try {
    await run(await seated, begun);
  } catch (error) {
    explain(/** @type {Error} */ (error).message);
  }
}

/** Close the page. If the seat itself is refused, it has the better explanation. @param {string} reason */
export function shut(reason) {
  seated.then(() => explain(reason));
}

/** @param {string} reason @param {Child} [remedy] */
function explain(reason, remedy) {
  const home = h("a", { href: "../" }, "Go to the front page");
  const notice = [h("h1", {}, "This session cannot be opened"), h("p", { role: "alert" }, reason)];
  document.body.replaceChildren(h("main", { class: "shut panel" }, notice, remedy, home), byId("toast"));
}

/** Another token or view needs the page afresh. @param {Page} page @param {Claim} [shown] */
function followAddress(page, shown) {
  const claim = currentClaim();
  if (!claim) return;
  const isSame = claim.token === shown?.token && claim.view === shown.view;
  if (isSame && claim.role) holdClaim(page, claim);
  else location.reload();
}

/** @param {Page} page @param {Claim} claim @param {Session} session @returns {Promise<Seat>} */
async function takeSeat(page, { token, view }, session) {
  const own = session.service.session(sessionId);
  const isAudience = view === "spectator";
  const [mine, theirs] = await Promise.allSettled([own.get(""), view && !isAudience && session.get("")]);
  if (mine.status === "rejected") return turnAway(token, mine.reason);
  const about = mine.value;
  const { role } = about.you;
  rememberSeat(about, token);

  if (theirs.status === "rejected" && !REFUSALS.includes(theirs.reason.status)) {
    return turnAway(token, theirs.reason);
  }
  // A GM's page may be on a stream, so a view that has gone gives way to the narrowest.
  if (theirs.status === "rejected" || view === "player") {
    return changeView(page, { token, role, view: role === "gm" ? "spectator" : undefined });
  }
  holdClaim(page, { token, role, view });

  const you = isAudience ? AUDIENCE : (theirs.value || about).you;
  showName(about, you.role === role ? recall("sessions")?.[about.source?.session] : undefined);
  if (role === "gm" || isAudience) offerViews(page, { token, role, view }, you, own);
  return { session, about, you, isGm: you.role === "gm" };
}

/** @param {Fields} about @param {Fields} [parent] */
function showName(about, parent) {
  document.title = `${taggedName(about)} · Rollbook`;
  const tag = about.source && [
    h("span", { class: "chip", title: sourceLine(about, parent) }, sourceTag(about)),
    " ",
  ];
  patch(byId("title"), tag, about.name);
}

/** @param {string} token @param {import("../client.js").Problem} problem */
function turnAway(token, problem) {
  const next = REFUSALS.includes(problem.status) && dropClaim(token);
  const goOn = button("Open it with the seat that you had", () => location.reload(), { class: "primary" });
  explain(problem.message, next && goOn);
  return NEVER;
}

/** @param {Page} page @param {Claim} claim */
function changeView(page, claim) {
  holdClaim(page, claim);
  location.reload();
  return NEVER;
}

/** @param {Page} page @param {Claim} claim @param {Seat["you"]} you @param {Session} own */
function offerViews(page, claim, you, own) {
  const picker = h("select", {
    onchange: () => changeView(page, { ...claim, view: picker.value || undefined }),
  });
  /** @param {Fields[]} tokens */
  const list = (tokens) => {
    const views = new Map([
      ["", claim.role === "gm" ? "GM" : "Myself"],
      ["spectator", "Audience"],
    ]);
    for (const { id, name, role, confirmed } of tokens)
      if (role === "player" && confirmed) views.set(id, name);
    if (claim.view && !views.has(claim.view)) views.set(claim.view, you.name);
    patch(
      picker,
      [...views].map(([value, name]) => h("option", { value, "data-key": value }, name)),
    );
    picker.value = claim.view ?? "";
  };
  list([]);
  byId("views").replaceChildren(labelled("View as", picker));
  if (claim.role !== "gm") return;

  followTokens(list);
  knownTokens(own);
  // Links may also be made in another tab, or through the API. The old list serves if this fails.
  const refresh = () => readTokens(own).catch(() => {});
  picker.onpointerenter = picker.onfocus = refresh;
}
