/** The timing of the overlay: the dice, then the outcome, then the bars. It never falls far behind play. */

import { rollsIn } from "../shared/outcomes.js";
import { asNamedIn } from "../shared/words.js";
import { hasAwards } from "./awards.js";
import { drawBlows } from "./sides.js";
import { isAnnounced, isCorrection, isSpectacle, spotlightOf, toldFor } from "./spectacles.js";
import { draw } from "./widgets.js";

/** @typedef {import("./widgets.js").Scene} Scene */

/** Milliseconds, at a pace of 1. An attack with no dice to show has a `windUp` in their place. */
const BEATS = { dice: 1100, windUp: 600, outcome: 800, settle: 1200, linger: 6000 };
const MOST_WAITING = 2;
/** @type {Scene} */
const CLEAR = { spotlight: [], roll: undefined, awards: undefined };

export class Director {
  /** @type {(Moment & {spotlight: string[]})[]} */ #waiting = [];
  /** @type {State | undefined} */ #latest;
  /** @type {ReturnType<typeof setTimeout> | undefined} */ #clearing;
  #scene = CLEAR;
  /** Each cut starts a new take, and ends any performance from an earlier one. */
  #take = 0;
  #running = false;
  #pace;

  /** @param {number} pace 2 is twice as fast. */
  constructor(pace) {
    this.#pace = pace;
    // A hidden tab's timers all but stop, so nothing may wait on one.
    document.addEventListener("visibilitychange", () => document.hidden && this.cut(this.#latest));
  }

  /** Show this state at once, and drop whatever was playing. @param {State | undefined} state */
  cut(state) {
    this.#take++;
    this.#waiting = [];
    this.#latest = state;
    clearTimeout(this.#clearing);
    this.#show({ ...CLEAR, state });
  }

  /** Move on to this state, and leave any roll on show. @param {State} state */
  settle(state) {
    this.#latest = state;
    this.#show({ state });
  }

  /** Fit what is on air to a screen or a style that has changed. */
  redraw() {
    draw(this.#scene);
  }

  /** Play an action when its time comes. @param {Moment} moment */
  cue(moment) {
    if (document.hidden || isCorrection(moment.action)) return this.cut(moment.state);
    this.#latest = moment.state;
    const [last, spotlight] = [this.#waiting.at(-1), spotlightOf(moment)];
    // What has nothing to show joins the moment before it, and so never pushes a roll out of the queue.
    if (last && !isSpectacle(moment.action)) {
      Object.assign(last, { state: moment.state, spotlight: joined(last.spotlight, spotlight) });
    } else this.#waiting.push({ ...moment, spotlight });
    if (this.#waiting.length > MOST_WAITING) {
      const [skipped, newest] = this.#waiting.slice(-2);
      this.cut(skipped.state);
      this.cue(newest);
    }
    if (!this.#running) this.#run();
  }

  /** Play an action now. @param {Moment} moment @param {string[]} [spotlight] */
  async perform({ action, state }, spotlight = spotlightOf({ action, state })) {
    if (!isSpectacle(action)) {
      // A roll that is still on show keeps its characters' cards.
      const lingering = this.#scene.roll || !spotlight.length ? this.#scene.spotlight : [];
      this.#show({ state, spotlight: joined(lingering, spotlight) });
      if (spotlight.length) this.#clearLater();
      return;
    }
    const take = this.#take;
    /** @param {number} milliseconds */
    const interruptedWithin = async (milliseconds) => {
      await new Promise((wake) => setTimeout(wake, milliseconds / this.#pace));
      return take !== this.#take;
    };

    clearTimeout(this.#clearing);
    this.#show({ ...CLEAR, spotlight });
    const [told, revealed] = [toldFor(action), action.kind === "reveal"];
    if (isAnnounced(told)) {
      const roll = { action: told, state: asNamedIn(state, told), revealed };
      // The dice of a critical that was called afterwards have already been seen to land.
      if (action.kind !== "amend") {
        this.#show({ roll: { ...roll, beat: "dice" } });
        if (await interruptedWithin(rollsIn(told.events).length ? BEATS.dice : BEATS.windUp)) return;
      }
      this.#show({ roll: { ...roll, beat: "outcome" } });
      if (await interruptedWithin(BEATS.outcome)) return;
    }
    this.#show({ state, awards: hasAwards(action) ? { action, state } : undefined });
    if (!revealed) drawBlows(told);
    this.#clearLater();
    await interruptedWithin(this.#waiting.length ? BEATS.settle / 2 : BEATS.settle);
  }

  async #run() {
    this.#running = true;
    try {
      for (let next = this.#waiting.shift(); next; next = this.#waiting.shift()) {
        await this.perform(next, next.spotlight);
      }
    } finally {
      this.#running = false;
    }
  }

  /** @param {Partial<Scene>} changes */
  #show(changes) {
    this.#scene = { ...this.#scene, ...changes };
    this.redraw();
  }

  #clearLater() {
    clearTimeout(this.#clearing);
    this.#clearing = setTimeout(() => this.#show(CLEAR), BEATS.linger / this.#pace);
  }
}

/** @param {string[]} some @param {string[]} others */
function joined(some, others) {
  return [...new Set([...some, ...others])];
}
