/** A position in a stretch of the past. It holds one reel at a time, however long the stretch is. */

import { loadReel, REEL_LENGTH } from "../shared/reel.js";

/**
 * @typedef {import("../shared/reel.js").Reel} Reel
 * @typedef {{after: number, last: number}} Stretch
 * @typedef {{seq: number, reel: Reel, state: State, action?: Action}} Frame `action` is the latest in sight.
 */

export class Playhead {
  /** Where it has been sent, which the frame on show may not have reached. */
  seq = 0;
  /** @type {Stretch} */ stretch = { after: 0, last: 0 };
  /** @type {Reel | undefined} */ #reel;
  /** @type {Promise<void> | undefined} */ #loading;
  #session;
  #show;

  /** @param {Session} session @param {(frame: Frame) => void} show */
  constructor(session, show) {
    this.#session = session;
    this.#show = show;
  }

  /** @param {number} seq @param {Stretch} [stretch] */
  async seek(seq, stretch = this.stretch) {
    this.stretch = stretch;
    this.seq = Math.max(stretch.after, Math.min(stretch.last, seq));
    // A drag across many reels fetches one at a time, and only for wherever it has got to by then.
    while (!this.#reel || !isSame(this.#reel, this.#wanted())) await this.#load();
    const reel = this.#reel;
    const moment = reel.moments.filter(({ action }) => action.seq <= this.seq).at(-1);
    this.#show({ seq: this.seq, reel, state: reel.opening, ...moment });
  }

  /** To the nearest action that this view may see. @param {1 | -1} way @returns Whether there was one. */
  async step(way) {
    const { seq, stretch } = this;
    const [after, before] = way > 0 ? [seq, stretch.last + 1] : [stretch.after, seq];
    const held = (this.#reel?.moments ?? []).map(({ action }) => action);
    const near = held.filter((action) => action.seq > after && action.seq < before).at(way > 0 ? 0 : -1);
    const isHere = this.#reel && isSame(this.#reel, this.#wanted());
    const found = (isHere && near) || (await this.#firstBetween(after, before, way));
    // A seek that came meanwhile wins.
    if (this.seq === seq) await this.seek(found?.seq ?? way * Infinity);
    return Boolean(found);
  }

  /** @param {number} after @param {number} before @param {1 | -1} way */
  async #firstBetween(after, before, way) {
    if (before - after < 2) return undefined;
    const order = way > 0 ? "oldest" : "newest";
    return (await this.#session.actions({ after, before, order, limit: 1 })).actions.at(0);
  }

  /** @returns {Stretch} */
  #wanted() {
    const { after, last } = this.stretch;
    const start = after + REEL_LENGTH * Math.floor(Math.max(0, this.seq - after - 1) / REEL_LENGTH);
    return { after: start, last: Math.min(last, start + REEL_LENGTH) };
  }

  #load() {
    const { after, last } = this.#wanted();
    this.#loading ??= loadReel(this.#session, after, last)
      .then((reel) => {
        this.#reel = reel;
      })
      .finally(() => {
        this.#loading = undefined;
      });
    return this.#loading;
  }
}

/** @param {Stretch} one @param {Stretch} other */
function isSame(one, other) {
  return one.after === other.after && one.last === other.last;
}
