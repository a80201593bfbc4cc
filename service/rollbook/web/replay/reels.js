/** The past, a reel at a time. It holds the last two that were read, and the actions that have come since. */

import { loadReel, REEL_LENGTH } from "../shared/reel.js";

/**
 * @typedef {import("../shared/reel.js").Reel} Reel
 * @typedef {{after: number, last: number}} Stretch
 */

const MOST_HELD = 2;

export class Reels {
  /** The latest seq. */
  head;
  #session;
  /** Newest first. @type {Reel[]} */ #held = [];
  /** Every visible action past `after`. @type {{after: number, moments: Moment[]}} */ #tail;
  /** @type {Promise<void> | undefined} */ #loading;

  /** @param {Session} session @param {number} head */
  constructor(session, head) {
    this.#session = session;
    this.head = head;
    this.#tail = { after: head, moments: [] };
  }

  /** Take in a new action. @param {Moment} moment */
  add(moment) {
    this.head = moment.action.seq;
    if (moment.action.kind === "play" && this.#tail.moments.length < REEL_LENGTH) {
      this.#tail.moments.push(moment);
    } else {
      // A revision can change what this view may see of the past.
      this.#held = [];
      this.#tail = { after: this.head, moments: [] };
    }
  }

  /** The reel of a stretch that has this seq, if it is held. @param {Stretch} stretch @param {number} seq */
  find(stretch, seq) {
    const { after, last } = partOf(stretch, seq);
    const index = this.#held.findIndex(
      (reel) =>
        reel.after === after && (reel.last === last || (reel.last < last && reel.last >= this.#tail.after)),
    );
    const reel = this.#held[index];
    if (!reel || reel.last === last) return reel;
    const newer = this.#tail.moments.filter(({ action }) => action.seq > reel.last && action.seq <= last);
    this.#held[index] = { ...reel, last, moments: [...reel.moments, ...newer] };
    return this.#held[index];
  }

  /**
   * Read the reel that has this seq, or wait for the one that is being read: a drag across many reels
   * fetches only those that it stops at.
   * @param {Stretch} stretch @param {number} seq
   */
  load(stretch, seq) {
    const [{ after, last }, tail] = [partOf(stretch, seq), this.#tail];
    this.#loading ??= loadReel(this.#session, after, last)
      .then((reel) => {
        if (tail === this.#tail) this.#held = [reel, ...this.#held].slice(0, MOST_HELD);
      })
      .finally(() => {
        this.#loading = undefined;
      });
    return this.#loading;
  }
}

/** @param {Stretch} stretch @param {number} seq @returns {Stretch} */
function partOf({ after, last }, seq) {
  const start = after + REEL_LENGTH * Math.floor(Math.max(0, seq - after - 1) / REEL_LENGTH);
  return { after: start, last: Math.min(last, start + REEL_LENGTH) };
}
