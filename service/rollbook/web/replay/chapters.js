/** The stretches that the replay offers: the whole session, and each fight. */

/** @typedef {{id: string, title: string, after: number, end?: number}} Chapter One with no `end` is still going on. */

const MOST_FIGHTS = 200;
const BOUNDS = ["encounter_started", "encounter_ended"];

/** @type {Chapter} */
const WHOLE = { id: "", title: "The whole session", after: 0 };

export class Chapters {
  all = [WHOLE];
  #session;
  #head;
  #isStale = true;

  /** @param {Session} session @param {number} head */
  constructor(session, head) {
    this.#session = session;
    this.#head = head;
  }

  /** Take note of a new action. @param {Action} action */
  add({ seq, kind, events }) {
    this.#head = seq;
    this.#isStale ||= kind !== "play" || events.some(({ type }) => BOUNDS.includes(type));
  }

  /** A chapter as it now stands, or the whole session if there is none such. @param {string | null} id */
  async find(id) {
    if (this.#isStale) {
      const head = this.#head;
      this.all = [WHOLE, ...(await fightsOf(this.#session, head))];
      this.#isStale = head !== this.#head;
    }
    return this.all.find((chapter) => chapter.id === id) ?? WHOLE;
  }
}

/** @param {Session} session @param {number} head @returns {Promise<Chapter[]>} */
async function fightsOf(session, head) {
  const query = { view: "story", order: "newest", before: head + 1, limit: MOST_FIGHTS };
  const [starts, ends] = await Promise.all(
    BOUNDS.map(async (type) => (await session.actions({ ...query, type })).actions.reverse()),
  );
  const names = starts.map(({ events }) => events.find(({ type }) => type === "encounter_started")?.name);
  return starts.map(({ seq }, index) => {
    const name = names[index];
    const isUnique = name && names.indexOf(name) === names.lastIndexOf(name);
    return {
      id: String(seq),
      title: isUnique ? name : `${name ?? "The fight"} at action ${seq}`,
      after: seq - 1,
      end: ends.find((end) => end.seq > seq)?.seq,
    };
  });
}
