/** A stretch of the past with the state after each action, which the feed supplies. */

/** The most actions that a page holds in one reel. */
export const REEL_LENGTH = 250;

/** @typedef {{after: number, last: number, opening: State, moments: Moment[]}} Reel */

/** The visible actions past `after`, up to `last`. @param {Session} session @param {number} after @param {number} last
 * @returns {Promise<Reel>} */
export async function loadReel(session, after, last) {
  // The feed says nothing of what this view may not see, so the log has to say where to stop.
  const { actions } = await session.actions({ after, before: last + 1, order: "newest", limit: 1 });
  const end = actions[0]?.seq ?? after;
  return new Promise((resolve, reject) => {
    /** @type {Reel} */
    let reel;
    /** @param {number} seq */
    const reached = (seq) => {
      if (seq < end) return;
      feed.close();
      resolve(reel);
    };
    const feed = session.watch({
      after,
      onState(opening, reset) {
        reel = { after, last, opening, moments: [] };
        reached(reset ? end : opening.seq);
      },
      onAction(action, state) {
        reel.moments.push({ action, state });
        reached(action.seq);
      },
      onEnd: (_, reason) => reject(new Error(reason)),
    });
  });
}
