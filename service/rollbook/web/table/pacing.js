/** Keeping a busy table from piling up requests, and a click from doing more than was meant. */

const TYPING_PAUSE_MILLISECONDS = 250;
const SETTLING_MILLISECONDS = 600;

/** Calls that come while the task runs become one more run. @param {() => Promise<unknown>} task */
export function coalesced(task) {
  let [running, due] = [false, false];
  return async () => {
    due = true;
    if (running) return;
    running = true;
    try {
      while (due) {
        due = false;
        await task();
      }
    } finally {
      running = false;
    }
  };
}

/** The task runs once the typing has paused. @param {() => Promise<unknown>} task */
export function afterTyping(task) {
  const run = coalesced(task);
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  let timer;
  return () => {
    clearTimeout(timer);
    timer = setTimeout(run, TYPING_PAUSE_MILLISECONDS);
  };
}

/** A click's task. The second click of a double click, or one while the task runs, does nothing.
 * @param {() => Promise<unknown>} task */
export function single(task) {
  return async (/** @type {MouseEvent} */ event) => {
    const pressed = /** @type {Element} */ (event.currentTarget);
    if (event.detail > 1 || working.has(pressed)) return;
    working.add(pressed);
    await task().finally(() => working.delete(pressed));
  };
}

/** Kept by element, since a redraw gives a button a new listener. @type {WeakSet<Element>} */
const working = new WeakSet();

/** A pause after a button's meaning has changed by itself, in which a click was meant for the old one. */
export class Settling {
  isOver = true;
  /** @type {{meaning: string} | undefined} */ #shown;
  /** @type {ReturnType<typeof setTimeout> | undefined} */ #timer;
  #onOver;

  /** @param {() => void} onOver */
  constructor(onOver) {
    this.#onOver = onOver;
  }

  /** Whatever is shown next was asked for, and needs no pause. */
  accept() {
    this.#shown = undefined;
    this.isOver = true;
  }

  /** @param {unknown} what What the button now stands for. */
  show(what) {
    const [before, meaning] = [this.#shown, JSON.stringify(what)];
    this.#shown = { meaning };
    if (!before || before.meaning === meaning) return;
    this.isOver = false;
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => {
      this.isOver = true;
      this.#onOver();
    }, SETTLING_MILLISECONDS);
  }
}
