/** What the browser keeps between visits. Storage may be switched off or full, and the pages still work. */

/** @typedef {"localStorage" | "sessionStorage"} Shelf */

/** @param {string} name @param {Shelf} [shelf] @returns {any} */
export function recall(name, shelf = "localStorage") {
  try {
    return JSON.parse(window[shelf].getItem(`rollbook ${name}`) ?? "null");
  } catch {
    return null;
  }
}

/** @param {string} name @param {unknown} value @param {Shelf} [shelf] @returns Whether it was kept. */
export function keep(name, value, shelf = "localStorage") {
  try {
    window[shelf].setItem(`rollbook ${name}`, JSON.stringify(value));
    return true;
  } catch {
    return false;
  }
}

/** Change this browser's seat at a session, if it has one. @param {string} id @param {Fields | null} change null gives it up. */
export function changeSeat(id, change) {
  const { [id]: seat, ...others } = recall("sessions") ?? {};
  if (seat) keep("sessions", change ? { ...recall("sessions"), [id]: { ...seat, ...change } } : others);
}

/** A token, with its role once the service has accepted it, and the view to take with it.
 * @typedef {{token: string, role?: string, view?: string}} Claim */

/** This tab's claims to a seat at a session, newest first. @param {string} id @returns {Claim[]} */
export function tabClaims(id) {
  return recall(`claims ${id}`, "sessionStorage") ?? [];
}

/** @param {string} id @param {Claim[]} claims @returns Whether they were kept. */
export function keepTabClaims(id, claims) {
  return keep(`claims ${id}`, claims, "sessionStorage");
}
