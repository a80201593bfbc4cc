/**
 * A client for Rollbook, with no dependencies. It retries without doubling anything, resumes the feed by
 * itself, and keeps a mirror of the state. /openapi.json has the full types of commands and events.
 *
 * @typedef {Record<string, any>} Fields
 * @typedef {{type: string} & Fields} Command
 * @typedef {{type: string} & Fields} GameEvent
 * @typedef {{name: string, value: number, maximum: number, limitless?: boolean}} Bar
 * @typedef {{id: string, name: string, npc: boolean, hidden: boolean, open: boolean, health: string,
 *   severity: number, conditions: string[], caption?: string | null, bars?: Bar[]} & Fields} Character
 * @typedef {{id: number, name: string | null, round: number, members: string[]} & Fields} Encounter
 * @typedef {{phase: string | null, active: string[], advances: {label: string, command: Command}[],
 *   pending: string[]}} Agenda
 * @typedef {{seq: number, mark: string, characters: Record<string, Character>, encounter: Encounter | null,
 *   lineup: {character: string, note: string | null}[], agenda: Agenda, waiting_for: string[],
 *   time: string} & Fields} State
 * @typedef {{characters: Record<string, Character | null>} & Fields} Changes
 * @typedef {{character: string | null, verdict?: "critical" | "hit" | "miss" | "success" | "failure",
 *   damage?: number, healing?: number, health?: string, milestones?: string[]}} Outcome
 * @typedef {{title: string, choices: {label: string, changes: Fields}[]}} FollowUp
 * @typedef {{seq: number, mark: string, text: string, summary: string, prose: string, events: GameEvent[],
 *   outcomes: Outcome[], names: Record<string, string>, follow_ups?: FollowUp[], changes?: Changes}
 *   & Fields} Action
 * @typedef {{id: string, gm_token: string}} Founded
 * @typedef {Record<string, string | number | null | undefined>} Query
 *
 * @typedef {object} Settings
 * @property {string} [token]
 * @property {string | URL} [url] Where the service is; by default, where this module came from.
 * @property {number} [attempts] How often a request is tried: 8 by default.
 * @property {number} [timeout] Milliseconds to wait for a reply, or for more of its body: 30,000 by default.
 *
 * @typedef {object} Call
 * @property {Query} [query]
 * @property {Fields | Blob} [body]
 * @property {Record<string, string>} [headers]
 * @property {boolean} [repeatable] Whether sending it twice is harmless; by default, unless it is a POST.
 *
 * @typedef {object} Watching
 * @property {number} [after] The seq to go on from.
 * @property {string} [mark] The mark that came with that seq.
 * @property {State | Promise<State>} [state] The first state, such as `session.state()`, which is quicker than
 *   the socket's. If it fails, the socket brings one.
 * @property {number} [silence] Milliseconds without a frame that mean a dead socket: 4,000 by default. A
 *   slow link is given as much more as its first frame took.
 * @property {(state: State, reset: boolean) => void} [onState] The first state, and any after a reset.
 * @property {(action: Action, state: State) => void} [onAction] Each action, once and in order.
 * @property {(live: boolean) => void} [onStatus] The feed has caught up, gone down or failed to open.
 * @property {(code: number, reason: string) => void} [onEnd] The service has refused the feed for good.
 */

const PASSING_STATUSES = [429, 502, 503, 504];
const FINAL_CLOSES = [1009, 4400, 4401, 4403, 4404];
/** Milliseconds. A state, or a frame of missed actions, may be long in coming on a link that works. */
const PATIENCE = { opening: 10_000, catchingUp: 45_000, live: 4000 };
const CHECK_EVERY = 250;

/** A refusal, with the fields of its RFC 9457 problem. `status` is 0 if no reply ever came. */
export class Problem extends Error {
  /** @param {{status: number, code: string, detail: string} & Fields} body */
  constructor(body) {
    super(body.detail);
    this.name = "Problem";
    this.status = body.status;
    this.code = body.code;
    this.body = body;
  }
}

/** The service, as one token reaches it. */
export class Rollbook {
  /** @param {Settings} [settings] */
  constructor({ token, url = new URL(".", import.meta.url), attempts = 8, timeout = 30_000 } = {}) {
    this.token = token;
    this.url = new URL(String(url).replace(/\/?$/, "/"));
    this.attempts = attempts;
    this.timeout = timeout;
  }

  /**
   * Any route. The reply is parsed if it is JSON, and is text otherwise.
   * @param {string} method @param {string} path Such as `v1/systems`. @param {Call} [call]
   * @returns {Promise<any>}
   */
  async request(method, path, { query = {}, body, headers = {}, repeatable = method !== "POST" } = {}) {
    const url = new URL(path, this.url);
    for (const [name, value] of Object.entries(query)) {
      if (value !== undefined && value !== null) url.searchParams.set(name, String(value));
    }
    const sent = new Headers(headers);
    if (this.token) sent.set("Authorization", tokenHeader(this.token));
    if (body) sent.set("Content-Type", body instanceof Blob ? "application/x-ndjson" : "application/json");
    const init = { method, headers: sent, body: body instanceof Blob ? body : JSON.stringify(body) };
    // An upload takes as long as it takes.
    const timeout = body instanceof Blob ? undefined : this.timeout;

    for (let attempt = 1; ; attempt++) {
      const { value, problem, wait } = await tryOnce(url, init, timeout);
      if (!problem) return value;
      // Only a 429 is sure to have done nothing.
      const passing = problem.status === 0 || PASSING_STATUSES.includes(problem.status);
      if (attempt >= this.attempts || !(repeatable ? passing : problem.status === 429)) throw problem;
      await new Promise((wake) => setTimeout(wake, Math.max(wait ?? 0, backoff(attempt))));
    }
  }

  /** @param {{name: string, system: string, house_rules?: Fields}} session @returns {Promise<Founded>} */
  createSession(session) {
    return this.request("POST", "v1/sessions", { body: session });
  }

  /** @param {Blob} file An export. @param {string} [name] @returns {Promise<Founded>} */
  importSession(file, name) {
    return this.request("POST", "v1/imports", { body: file, query: { name } });
  }

  /** @param {string} id @param {string} [as] A role, or with a GM's token the id of a player's token. */
  session(id, as) {
    return new Session(this, id, as);
  }
}

/** One session, in one view. */
export class Session {
  /** @param {Rollbook} service @param {string} id @param {string} [as] */
  constructor(service, id, as) {
    this.service = service;
    this.id = id;
    this.as = as;
    this.path = `v1/sessions/${encodeURIComponent(id)}`;
  }

  /** Any route of the session. @param {string} method @param {string} path @param {Call} [call] */
  request(method, path, call = {}) {
    return this.service.request(method, this.path + path, { ...call, query: { as: this.as, ...call.query } });
  }

  /** @param {string} path Such as `/totals`. @param {Query} [query] */
  get(path, query = {}) {
    return this.request("GET", path, { query });
  }

  /**
   * Send a command, which takes effect once however often it has to be sent.
   * @param {Command} command
   * @param {{key?: string | number | bigint | null, head?: {seq: number, mark: string}}} [options] `key` is your
   *   own idempotency key. With `head`, such as a state, the command is refused if the session has moved past it.
   * @returns {Promise<Action>}
   */
  act(command, { key, head } = {}) {
    const headers = {
      "Idempotency-Key": keyHeader(String(key ?? newKey())),
      ...(head && { "If-Match": `"${head.seq}-${head.mark}"` }),
    };
    return this.request("POST", "/actions", { body: command, headers, repeatable: true });
  }

  /** The odds of a move, or the effects of a revision. @param {Command} command @returns {Promise<Fields>} */
  preview(command) {
    return this.request("POST", "/previews", { body: command, repeatable: true });
  }

  /** @param {number} [at] A seq. @returns {Promise<State>} */
  state(at) {
    return this.get("/state", { at });
  }

  /** A page of the log. @param {Query} [query] @returns {Promise<{actions: Action[], next: number | null}>} */
  actions(query) {
    return this.get("/actions", query);
  }

  /** @param {Watching} [watching] */
  watch(watching = {}) {
    return new Feed(this, watching);
  }
}

/** A feed that reconnects until it is closed or refused. `state` mirrors the session's. */
export class Feed {
  /** @type {State | undefined} */ state;
  /** @type {WebSocket | undefined} */ #socket;
  /** The next try while there is no socket, and otherwise the next check of its silence.
   * @type {ReturnType<typeof setTimeout> | undefined} */
  #timer;
  #session;
  #watching;
  #cursor;
  #begun;
  #closing = new AbortController();
  #failures = 0;
  /** @type {boolean | undefined} */ #live;
  #reset = false;
  // By the wall clock, which goes on while the device sleeps.
  #heardAt = 0;
  #patience = 0;
  /** How long this socket's first frame took. @type {number | undefined} */ #lag;

  /** @param {Session} session @param {Watching} watching */
  constructor(session, watching) {
    this.#session = session;
    this.#watching = watching;
    this.#cursor = { after: watching.after, mark: watching.mark };
    this.#begun = Promise.resolve(watching.state).then(
      (state) => state && this.#begin(state),
      () => {},
    );
    // Node has none of these events.
    const { signal } = this.#closing;
    globalThis.addEventListener?.("offline", () => this.#socket && this.#lose(), { signal });
    globalThis.addEventListener?.("online", () => this.#revive(!this.#live), { signal });
    globalThis.document?.addEventListener("visibilitychange", () => this.#revive(), { signal });
    this.#connect();
  }

  close() {
    this.#closing.abort();
    this.#dropSocket();
  }

  /** @param {State} state */
  #begin(state) {
    if (this.#closing.signal.aborted) return;
    this.state = state;
    this.#cursor = { after: state.seq, mark: state.mark };
    tell(this.#watching.onState, state, false);
  }

  #connect() {
    this.#dropSocket();
    const { service, path } = this.#session;
    const socket = new WebSocket(new URL(`${path}/feed`, service.url).href.replace(/^http/, "ws"));
    socket.onopen = () => this.#begun.then(() => socket === this.#socket && this.#greet(socket));
    socket.onmessage = ({ data }) => this.#receive(JSON.parse(data));
    socket.onclose = ({ code, reason }) => this.#lose(code, reason);
    this.#socket = socket;
    this.#lag = undefined;
    this.#expectFrame(PATIENCE.opening);
    this.#checkSilence();
  }

  /** @param {WebSocket} socket */
  #greet(socket) {
    const { service, as } = this.#session;
    const wishes = { has_state: Boolean(this.state) && !this.#reset, quick_heartbeats: true };
    socket.send(JSON.stringify({ token: service.token?.trim(), as, ...this.#cursor, ...wishes }));
    this.#expectFrame(Math.max(PATIENCE.catchingUp, this.#silence));
  }

  #dropSocket() {
    clearTimeout(this.#timer);
    if (!this.#socket) return;
    this.#socket.onopen = this.#socket.onmessage = this.#socket.onclose = null;
    this.#socket.close();
    this.#socket = undefined;
  }

  get #silence() {
    return (this.#watching.silence ?? PATIENCE.live) + (this.#lag ?? 0);
  }

  /** @param {number} patience */
  #expectFrame(patience) {
    this.#heardAt = Date.now();
    this.#patience = patience;
  }

  /**
   * A socket whose peer has vanished may never close by itself. It must be overdue twice running, since
   * after a pause of this program a timer may run before the frames that have come meanwhile.
   */
  #checkSilence(wasOverdue = false) {
    const isOverdue = Date.now() - this.#heardAt > this.#patience;
    if (isOverdue && wasOverdue) this.#lose();
    else this.#timer = setTimeout(() => this.#checkSilence(isOverdue), CHECK_EVERY);
  }

  /** The network or the page is back: try again now, unless the socket has been heard from lately. */
  #revive(regardless = false) {
    if (!regardless && this.#socket && Date.now() - this.#heardAt <= this.#silence) return;
    this.#failures = 0;
    this.#connect();
    this.#setLive(false);
  }

  #lose(code = 1006, reason = "") {
    this.#dropSocket();
    const final = FINAL_CLOSES.includes(code);
    if (final) this.close();
    else this.#timer = setTimeout(() => this.#connect(), backoff(++this.#failures));
    this.#setLive(false);
    if (final) tell(this.#watching.onEnd, code, reason);
  }

  /** @param {boolean} live */
  #setLive(live) {
    if (live === this.#live) return;
    this.#live = live;
    tell(this.#watching.onStatus, live);
  }

  /** @param {Fields} frame */
  #receive(frame) {
    this.#lag ??= Date.now() - this.#heardAt;
    // The first heartbeat says that the feed has caught up.
    const isHeartbeat = frame.type === "heartbeat";
    this.#expectFrame(isHeartbeat ? this.#silence : this.#patience);
    if (frame.type === "reset") {
      this.#reset = true;
      return;
    }
    this.#cursor = { after: frame.seq, mark: frame.mark };
    if (frame.type === "state") {
      // A plain resume repeats the state that the listener already has.
      const [fresh, reset] = [!this.state, this.#reset];
      this.state = frame.state;
      this.#reset = false;
      if (fresh || reset) tell(this.#watching.onState, frame.state, reset);
    } else if (this.#live || !isHeartbeat) {
      this.#failures = 0;
    }
    if (isHeartbeat) this.#setLive(true);
    for (const action of frame.actions ?? []) {
      if (!this.#socket || !this.state) return;
      this.state = applyAction(this.state, action);
      tell(this.#watching.onAction, action, this.state);
    }
  }
}

/**
 * The state after an action from the feed or from `act`. The old state is left as it was.
 * @param {State} state @param {Action} action @returns {State}
 */
export function applyAction(state, { seq, mark, changes }) {
  const everyone = Object.entries({ ...state.characters, ...changes?.characters });
  const characters = Object.fromEntries(everyone.flatMap(([id, view]) => (view ? [[id, view]] : [])));
  return { ...state, ...changes, characters, seq, mark };
}

/**
 * @param {URL} url @param {RequestInit} init @param {number} [timeout]
 * @returns {Promise<{value?: any, problem?: Problem, wait?: number}>}
 */
async function tryOnce(url, init, timeout) {
  const abort = new AbortController();
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  let timer;
  const expectMore = () => {
    clearTimeout(timer);
    if (timeout) timer = setTimeout(() => abort.abort(), timeout);
  };
  try {
    expectMore();
    const response = await fetch(url, { ...init, signal: abort.signal });
    const text = await textOf(response, expectMore);
    const { status, headers } = response;
    const isJson = /^application\/(problem\+)?json(;|$)/.test(headers.get("Content-Type") ?? "");
    const value = isJson ? JSON.parse(text) : text;
    if (response.ok) return { value };
    const unexplained = { code: "http_error", detail: `The server answered with status ${status}.` };
    const retryAfter = headers.get("Retry-After") ?? "0";
    const wait = /^\d+$/.test(retryAfter) ? 1000 * Number(retryAfter) : Date.parse(retryAfter) - Date.now();
    return { problem: new Problem({ ...unexplained, ...(isJson && value), status }), wait: wait || 0 };
  } catch {
    return {
      problem: new Problem({ status: 0, code: "unreachable", detail: "Rollbook cannot be reached." }),
    };
  } finally {
    clearTimeout(timer);
  }
}

/** A body, read piece by piece, so that a long export is told from one that has stalled.
 * @param {Response} response @param {() => void} onWait */
async function textOf({ body }, onWait) {
  const reader = body?.pipeThrough(new TextDecoderStream()).getReader();
  for (let text = ""; ; ) {
    onWait();
    const piece = await reader?.read();
    if (!piece || piece.done) return text;
    text += piece.value;
  }
}

/** Bare if it can be, and otherwise a display string of RFC 9651, as in the Python client. @param {string} key */
function keyHeader(key) {
  return /^(?!%?"| )[ -~]*[!-~]$/.test(key) ? key : `%"${percentEncoded(key, /[^ -~]+|[%"]/g)}"`;
}

/** What no token holds is escaped, so that the service is the one to refuse it. @param {string} token */
function tokenHeader(token) {
  return `Bearer ${percentEncoded(token.trim(), /[^ -~]+/g)}`;
}

/** @param {string} text @param {RegExp} unsafe */
function percentEncoded(text, unsafe) {
  /** @param {number} byte */
  const spelled = (byte) => `%${byte.toString(16).padStart(2, "0")}`;
  return text.replace(unsafe, (run) => Array.from(new TextEncoder().encode(run), spelled).join(""));
}

/** Jittered, so that a crowd does not come back all at once. @param {number} failures */
function backoff(failures) {
  return Math.min(4000, 125 * 2 ** failures) * (0.5 + Math.random() / 2);
}

/** `crypto.randomUUID` is missing on plain-HTTP origins. */
function newKey() {
  return Array.from(crypto.getRandomValues(new Uint32Array(4)), (part) => part.toString(36)).join("-");
}

/**
 * A listener's error is reported as uncaught, and costs the feed nothing.
 * @template {unknown[]} A @param {((...values: A) => void) | undefined} listener @param {A} values
 */
function tell(listener, ...values) {
  try {
    listener?.(...values);
  } catch (error) {
    queueMicrotask(() => {
      throw error;
    });
  }
}
