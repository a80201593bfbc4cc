/** Keeping a busy table from piling up requests. */

const TYPING_PAUSE_MILLISECONDS = 250;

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
