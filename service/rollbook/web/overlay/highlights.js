/** A highlight: a range of the story as it now stands, with nothing that was undone and the rest as revised. */

import { isSpectacle, toldFor } from "./spectacles.js";

/** @typedef {import("./director.js").Director} Director */

/** @param {Session} session @param {Director} director @param {number} from @param {number} to */
export async function playHighlight(session, director, from, to) {
  const last = Math.min(to, (await session.get("")).seq);
  /** @param {number} at @returns {Promise<State>} */
  const stateAt = (at) => session.get("/state", { at, view: "story" });
  /** @type {State | undefined} */
  let shown;
  for await (const action of spectaclesIn(session, from, last)) {
    const before = shown?.seq === action.seq - 1 ? shown : stateAt(action.seq - 1);
    const [opening, state] = await Promise.all([before, stateAt(action.seq)]);
    director.cut(opening);
    await director.perform({ action, state });
    shown = state;
  }
  director.settle(await stateAt(last));
}

/**
 * What the range has to announce, after any earlier action that it calls critical or reveals.
 * @param {Session} session @param {number} from @param {number} last
 */
async function* spectaclesIn(session, from, last) {
  const earlier = new Set();
  for (const type of ["amended", "revealed"]) {
    for await (const revision of actionsIn(session, from, last, { type })) {
      const { seq } = toldFor(revision);
      if (seq < from && revision.status !== "undone") earlier.add(seq);
    }
  }
  for (const [first, end] of [...[...earlier].sort((a, b) => a - b).map((seq) => [seq, seq]), [from, last]]) {
    for await (const action of actionsIn(session, first, end, { view: "story" })) {
      if (isSpectacle(action)) yield action;
    }
  }
}

/** @param {Session} session @param {number} first @param {number} last @param {Fields} query */
async function* actionsIn(session, first, last, query) {
  /** @type {number | null} */
  let after = first - 1;
  while (after !== null) {
    const page = await session.actions({ ...query, after, before: last + 1 });
    yield* page.actions;
    after = page.next;
  }
}
