/** The stretches that the replay offers: the whole session, and each fight. */

/** @typedef {import("./playhead.js").Stretch & {id: string, title: string}} Chapter */

const MOST_FIGHTS = 200;

/** @param {Session} session @param {number} head @returns {Promise<Chapter[]>} */
export async function chaptersOf(session, head) {
  const query = { view: "story", order: "newest", before: head + 1, limit: MOST_FIGHTS };
  const [starts, ends] = await Promise.all(
    ["encounter_started", "encounter_ended"].map(async (type) =>
      (await session.actions({ ...query, type })).actions.reverse(),
    ),
  );
  const fights = starts.map(({ seq, events }) => ({
    id: String(seq),
    title: events.find(({ type }) => type === "encounter_started")?.name ?? `The fight at action ${seq}`,
    after: seq - 1,
    last: ends.find((end) => end.seq > seq)?.seq ?? head,
  }));
  return [{ id: "", title: "The whole session", after: 0, last: head }, ...fights];
}
