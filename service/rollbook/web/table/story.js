/** The log as it now stands. */

/** An action as it now stands. `first` is the action as first played, if it has been revised since.
 * @typedef {Action & {status?: string, first?: Action}} Entry */

/** One page, newest first. @param {Session} session @param {{after?: number, before?: number, limit: number}} range
 * @returns {Promise<{entries: Entry[], hasOlder: boolean}>} */
export async function storyPage(session, range) {
  const query = { ...range, order: "newest" };
  const { actions, next } = await session.actions(query);
  const revised = actions.some(({ status, kind }) => status === "revised" || kind === "reveal");
  const bounds = { after: next === null ? range.after : next - 1, before: actions[0]?.seq + 1 };
  const story = revised ? (await session.actions({ ...query, ...bounds, view: "story" })).actions : [];

  const entries = new Map(story.map((action) => [action.seq, action]));
  for (const action of actions) {
    const now = action.status === "revised" && entries.get(action.seq);
    entries.set(action.seq, now ? { ...now, first: action } : action);
  }
  return { entries: [...entries.values()].sort((a, b) => b.seq - a.seq), hasOlder: next !== null };
}
