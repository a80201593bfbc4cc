/** The token and the view with which this tab asks for its seat. */

import { linkTo, sessionId, settings } from "./links.js";
import { changeSeat, keep, keepTabClaims, recall, tabClaims } from "./memory.js";

/** @typedef {import("./memory.js").Claim} Claim */

const ROLES = ["spectator", "player", "gm"];

/** The claims to try, best first: the link's, the tab's and the browser's. @returns {Claim[]} */
function claims() {
  const [token, view] = [settings().get("token"), settings().get("as") || undefined];
  const remembered = recall("sessions")?.[sessionId];
  return [
    ...(token ? [{ token, view }] : []),
    ...tabClaims(sessionId),
    ...(remembered ? [{ token: remembered.token, role: remembered.role }] : []),
  ];
}

/**
 * The best claim. A link without a token may be anyone's, so its view counts only for a GM, and never
 * widens the one that the tab has.
 * @returns {Claim | undefined}
 */
export function currentClaim() {
  const [claim] = claims();
  const asked = claim?.role === "gm" && settings().get("as");
  if (asked && (!claim.view || asked === "spectator")) claim.view = asked;
  return claim;
}

/**
 * Make it the tab's first claim, and show its view in the address. The token leaves the address, where it
 * could be copied by mistake or seen on a stream. The tab's other token stays until this one is known to work.
 * @param {"table" | "replay"} page @param {Claim} claim
 */
export function holdClaim(page, claim) {
  const others = claim.role ? [] : tabClaims(sessionId).filter(({ token }) => token !== claim.token);
  const token = !keepTabClaims(sessionId, [claim, ...others]) && settings().get("token");
  history.replaceState(null, "", linkTo(page, { ...Object.fromEntries(settings()), token, as: claim.view }));
}

/** Give up a refused token, if the browser has another. @param {string} token @returns The next claim. */
export function dropClaim(token) {
  const remembered = recall("sessions")?.[sessionId];
  if (remembered?.token === token) changeSeat(sessionId, { refused: true });
  const others = tabClaims(sessionId).filter((claim) => claim.token !== token);
  const next = others[0] ?? (remembered?.token !== token && !remembered?.refused ? remembered : undefined);
  if (next) keepTabClaims(sessionId, others);
  return /** @type {Claim | undefined} */ (next);
}

/** Keep a seat for other tabs, unless they have a better: a GM who tries a player's link stays the GM.
 * @param {Fields} about @param {string} token */
export function rememberSeat({ id, seq, erased, kept_until, you: { role }, ...about }, token) {
  const known = recall("sessions") ?? {};
  if (known[id] && !known[id].refused && ROLES.indexOf(known[id].role) > ROLES.indexOf(role)) return;
  keep("sessions", { ...known, [id]: { ...about, role, token } });
}
