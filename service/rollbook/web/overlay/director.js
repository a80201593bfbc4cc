/** The timing of the overlay: the dice, then the outcome, then the bars. It never falls far behind play. */

import { calledCritical, rollsIn } from "../shared/outcomes.js";
import { drawAwards, drawBlows, drawRoll, drawState, hasAwards } from "./widgets.js";

/** Milliseconds, at a pace of 1. */
const BEATS = { dice: 1100, outcome: 800, settle: 1200, linger: 6000 };
const MOST_WAITING = 2;

export class Director {
  /** @type {Moment[]} */ #waiting = [];
  /** @type {State | undefined} */ #latest;
  /** @type {ReturnType<typeof setTimeout> | undefined} */ #clearing;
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
    this.#clear();
    drawState(state);
  }

  /** Play an action when its time comes. @param {Moment} moment */
  cue(moment) {
    if (document.hidden || isCorrection(moment.action)) return this.cut(moment.state);
    this.#latest = moment.state;
    const last = this.#waiting.at(-1);
    // What has nothing to show joins the moment before it, and so never pushes a roll out of the queue.
    if (last && !isSpectacle(moment.action)) last.state = moment.state;
    else this.#waiting.push({ ...moment });
    if (this.#waiting.length > MOST_WAITING) {
      const [skipped, newest] = this.#waiting.slice(-2);
      this.cut(skipped.state);
      this.cue(newest);
    }
    if (!this.#running) this.#run();
  }

  /** @param {Moment} moment */
  async perform({ action, state }) {
    if (isCorrection(action)) return this.cut(state);
    if (!isSpectacle(action)) return drawState(state);
    const take = this.#take;
    /** @param {number} milliseconds */
    const interruptedWithin = async (milliseconds) => {
      await new Promise((wake) => setTimeout(wake, milliseconds / this.#pace));
      return take !== this.#take;
    };

    // A roll and awards share the middle of the screen, and take it in turns.
    this.#clear();
    const critical = calledCritical(action);
    const told = critical ?? action;
    if (rollsIn(told.events).length) {
      // The dice of a critical that was called afterwards have already been seen to land.
      if (!critical) {
        drawRoll({ action: told, state }, "dice");
        if (await interruptedWithin(BEATS.dice)) return;
      }
      drawRoll({ action: told, state }, "outcome");
      if (await interruptedWithin(BEATS.outcome)) return;
    }
    drawState(state);
    drawBlows(told);
    drawAwards({ action, state });
    this.#clearing = setTimeout(() => this.#clear(), BEATS.linger / this.#pace);
    await interruptedWithin(BEATS.settle);
  }

  async #run() {
    this.#running = true;
    try {
      for (let next = this.#waiting.shift(); next; next = this.#waiting.shift()) await this.perform(next);
    } finally {
      this.#running = false;
    }
  }

  #clear() {
    clearTimeout(this.#clearing);
    drawRoll(undefined);
    drawAwards(undefined);
  }
}

/** @param {Action} action */
function isCorrection(action) {
  return action.kind !== "play" && !calledCritical(action);
}

/** @param {Action} action */
function isSpectacle(action) {
  return rollsIn((calledCritical(action) ?? action).events).length > 0 || hasAwards(action);
}
