/**
 * The moment on show, and the moves to another. Steps take turns, so none is lost while a reel is read.
 * A seek drops the moves that wait, and a move that fails leaves the playhead where it was.
 */

/**
 * @typedef {import("./chapters.js").Chapter} Chapter
 * @typedef {import("./reels.js").Stretch} Stretch
 *
 * @typedef {object} Frame
 * @property {number} seq
 * @property {Chapter} chapter
 * @property {Stretch} stretch The chapter, as far as it has been played.
 * @property {import("../shared/reel.js").Reel} reel
 * @property {State} state
 * @property {Action} [action] The latest in sight.
 * @property {boolean} isLast Whether the stretch has no later action that this view may see.
 */

export class Playhead {
  /** What is on show, once the first seek has landed. */
  frame = /** @type {Frame} */ (/** @type {unknown} */ (undefined));
  /** The moves since the latest seek. @type {{queue: Promise<unknown>}} */
  #run = { queue: Promise.resolve() };
  #session;
  #reels;
  #view;

  /**
   * @param {Session} session @param {import("./reels.js").Reels} reels
   * @param {{show: (frame: Frame) => void, showLoading: () => void}} view
   */
  constructor(session, reels, view) {
    this.#session = session;
    this.#reels = reels;
    this.#view = view;
  }

  /** @param {number} seq @param {Chapter} [chapter] */
  seek(seq, chapter = this.frame.chapter) {
    this.#run = { queue: Promise.resolve() };
    return this.#enqueue((run) => this.#go(run, seq, chapter));
  }

  /** Drop every move that has not landed. */
  stay() {
    this.#run = { queue: Promise.resolve() };
    if (this.frame) this.#view.show(this.frame);
  }

  /** To the nearest action that this view may see. @param {1 | -1} way */
  step(way) {
    return this.#enqueue(async (run) => {
      const { seq, chapter, reel } = this.frame;
      const stretch = this.#stretchOf(chapter);
      const [after, before] = way > 0 ? [seq, stretch.last + 1] : [stretch.after, seq];
      const held = reel.moments.filter(({ action }) => action.seq > after && action.seq < before);
      const found = held.at(way > 0 ? 0 : -1)?.action ?? (await this.#firstBetween(after, before, way));
      await this.#go(run, found?.seq ?? way * Infinity, chapter);
    });
  }

  /**
   * Take in what is new. From the end it moves on to the new end, if it may, and anywhere else it stays.
   * @param {() => boolean} mayMove @param {(shown: Chapter) => Promise<Chapter>} chapterNow
   */
  catchUp(mayMove, chapterNow) {
    return this.#enqueue(async (run) => {
      const chapter = await chapterNow(this.frame.chapter);
      await this.#go(run, this.frame.isLast && mayMove() ? Infinity : this.frame.seq, chapter);
    });
  }

  /** @param {(run: object) => Promise<void>} move */
  async #enqueue(move) {
    const run = this.#run;
    run.queue = run.queue.then(() => (run === this.#run ? move(run) : undefined));
    try {
      await run.queue;
    } catch (error) {
      // The moves behind a failed one fail with it, and only the first says so.
      if (run !== this.#run) return;
      this.stay();
      throw error;
    }
  }

  /** @param {object} run @param {number} wanted @param {Chapter} chapter */
  async #go(run, wanted, chapter) {
    while (run === this.#run) {
      const stretch = this.#stretchOf(chapter);
      const seq = Math.max(stretch.after, Math.min(stretch.last, wanted));
      const reel = this.#reels.find(stretch, seq);
      if (reel) {
        const moment = reel.moments.filter(({ action }) => action.seq <= seq).at(-1);
        const isLast = reel.last === stretch.last && moment === reel.moments.at(-1);
        this.frame = { seq, chapter, stretch, reel, state: reel.opening, ...moment, isLast };
        return this.#view.show(this.frame);
      }
      this.#view.showLoading();
      await this.#reels.load(stretch, seq);
    }
  }

  /** @param {number} after @param {number} before @param {1 | -1} way */
  async #firstBetween(after, before, way) {
    if (before - after < 2) return undefined;
    const order = way > 0 ? "oldest" : "newest";
    return (await this.#session.actions({ after, before, order, limit: 1 })).actions.at(0);
  }

  /** @param {Chapter} chapter @returns {Stretch} */
  #stretchOf({ after, end }) {
    return { after, last: Math.min(end ?? Infinity, this.#reels.head) };
  }
}
