/** The session's tokens, as the GM's page last read them. Every part that shows them shares one list. */

/** @type {Promise<Fields[]> | undefined} */
let latest;
/** @type {Set<(tokens: Fields[]) => void>} */
const listeners = new Set();

/** The list, which is read only if no part has read it yet. @param {Session} session In the GM's view. */
export function knownTokens(session) {
  return latest ?? readTokens(session);
}

/** Read the list again, and tell its followers. @param {Session} session In the GM's view.
 * @returns {Promise<Fields[]>} */
export function readTokens(session) {
  const reading = session.get("/tokens").then(({ tokens }) => {
    if (latest === reading) for (const listener of listeners) listener(tokens);
    return tokens;
  });
  latest = reading;
  return reading;
}

/** @param {(tokens: Fields[]) => void} listener Called after each reading. */
export function followTokens(listener) {
  listeners.add(listener);
}
