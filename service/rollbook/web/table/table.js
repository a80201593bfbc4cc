/** What every part of the page shares: the seat, the game, the state, and the character in hand. */

import { Rolling } from "./rolling.js";

const FEED_PATIENCE_MILLISECONDS = 3000;

export class Table {
  /** The id of the character whose moves and sheet are shown. */
  actor = "";
  /** Whether the feed is up; undefined until it has first been tried. @type {boolean | undefined} */
  isLive;
  /** @type {Set<() => void>} */ #listeners = new Set();
  #events = new EventTarget();
  /** The latest request for each part of a character. @type {Map<string, {of: string, reply: Promise<Fields>}>} */
  #asked = new Map();

  /** @param {import("../shared/seat.js").Seat} seat @param {import("./game.js").Game} game @param {State} state */
  constructor({ session, you, isGm }, game, state) {
    this.session = session;
    this.you = you;
    this.isGm = isGm;
    this.canAct = you.role !== "spectator";
    this.game = game;
    this.state = state;
    this.rolling = new Rolling(session.id, () => this.changed());
    this.#chooseActor([]);
  }

  /** Call it now, and after every change. @param {() => void} listener */
  follow(listener) {
    this.#listeners.add(listener);
    listener();
  }

  changed() {
    for (const listener of this.#listeners) listener();
  }

  /** Hear of each `action` from the feed, of each that this page has `sent`, or of a `gap`: an outage or a reset of
   * the history, after which whatever was read must be read again.
   * @param {"action" | "sent" | "gap"} news @param {(action: Action) => unknown} listener */
  on(news, listener) {
    this.#events.addEventListener(news, (event) => listener(/** @type {CustomEvent} */ (event).detail));
  }

  /** @param {boolean} isLive */
  setLive(isLive) {
    const wasDown = this.isLive === false;
    this.isLive = isLive;
    this.changed();
    if (wasDown) this.#events.dispatchEvent(new Event("gap"));
  }

  /** @param {State} state @param {Action} [action] What led to it, unless the history was reset. */
  advance(state, action) {
    const waitedFor = this.state.waiting_for;
    this.state = state;
    this.#chooseActor(waitedFor);
    this.changed();
    this.#events.dispatchEvent(action ? new CustomEvent("action", { detail: action }) : new Event("gap"));
  }

  /**
   * Send a command, and wait until the feed has brought it, so that the next move starts from what it did.
   * @type {Session["act"]}
   */
  async act(command, options) {
    const action = await this.session.act(command, options);
    // A blind roll has no events for its sender, and never comes.
    if (action.events.length) await this.#reach(action.seq);
    this.#events.dispatchEvent(new CustomEvent("sent", { detail: action }));
    return action;
  }

  /** @param {number} seq */
  async #reach(seq) {
    let look = () => {};
    await new Promise((done) => {
      look = () => this.state.seq >= seq && done(undefined);
      this.follow(look);
      setTimeout(done, FEED_PATIENCE_MILLISECONDS);
    });
    this.#listeners.delete(look);
  }

  /** @param {string} id */
  pick(id) {
    this.actor = id;
    this.changed();
  }

  get characters() {
    return Object.values(this.state.characters);
  }

  /** The character in hand, if this seat plays it. */
  get played() {
    return this.characters.find(({ id }) => id === this.actor && this.controls(id));
  }

  /** @param {string} id */
  controls(id) {
    return this.isGm || this.you.characters.includes(id);
  }

  /** Whether this seat may damage or heal a character, or set its bars. @param {string} id */
  mayChangeBars(id) {
    return this.isGm || (this.controls(id) && Boolean(this.state.house_rules.player_bars));
  }

  /** The service is asked once for each state, unless that fails.
   * @param {string} id @param {"sheet" | "options"} part @returns {Promise<Fields>} */
  about(id, part) {
    const [of, last] = [`${this.state.mark} ${id}`, this.#asked.get(part)];
    if (last?.of === of) return last.reply;
    const reply = this.session.get(`/characters/${encodeURIComponent(id)}/${part}`);
    this.#asked.set(part, { of, reply });
    reply.catch(() => this.#asked.delete(part));
    return reply;
  }

  /** What ships with the game and what the session has defined. @param {string} name @returns {Fields[]} */
  shelf(name) {
    return [...(this.game.catalogue[name] ?? []), ...(this.state.catalogue[name] ?? [])];
  }

  /** When play moves on, the page turns to whoever it waits for first. It stays with one who is still due,
   * unless another has newly come before them. @param {string[]} waitedFor Before the change. */
  #chooseActor(waitedFor) {
    const movedOn = String(this.state.waiting_for) !== String(waitedFor);
    const due = this.state.waiting_for.filter((id) => this.controls(id));
    const stays = due.includes(this.actor) && waitedFor.includes(due[0]);
    if (movedOn && due.length && !stays) this.actor = due[0];
    if (this.characters.some(({ id }) => id === this.actor)) return;
    this.actor = (this.characters.find(({ id }) => this.controls(id)) ?? this.characters[0])?.id ?? "";
  }
}
