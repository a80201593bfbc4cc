/** One page of the log. However long the session, the page holds no more than this, in memory or on screen. */

import { button, byId, h, patch } from "../shared/dom.js";
import { linkTo, settings } from "../shared/links.js";
import { calledCritical } from "../shared/outcomes.js";
import { entry } from "./entries.js";
import { coalesced } from "./pacing.js";
import { revise } from "./revising.js";
import { storyPage } from "./story.js";

const PAGE_LENGTH = 30;
/** Whoever has scrolled the log this recently is still reading it. */
const READING_MILLISECONDS = 8000;

/** @typedef {import("./story.js").Entry} Entry */

/** @param {Table} table */
export function mountLog(table) {
  const log = new Log(table);
  log.load();
  table.on("action", (action) => log.add(action));
  table.on("gap", () => log.load());
  table.on("sent", ({ kind }) => kind === "play" && log.showNewest());
  addEventListener("hashchange", async () => {
    await log.load();
    byId("log").querySelector("ol")?.scrollTo(0, 0);
    if (linked()) byId("log").scrollIntoView({ block: "nearest" });
  });
}

class Log {
  #table;
  /** Newest first. @type {Entry[]} */
  #entries = [];
  #hasOlder = false;
  #scrolledAt = -Infinity;
  /** Whether an action has come in above where the reader is. */
  #hasUnread = false;

  /** @param {Table} table */
  constructor(table) {
    this.#table = table;
    /** @param {Event} event */
    const scrolled = ({ target }) => {
      const isAtTop = /** @type {Element} */ (target).scrollTop < 1;
      if (isAtTop && this.#hasUnread) this.showNewest();
    };
    byId("log").addEventListener("scroll", scrolled, { capture: true });
    // The browser scrolls too, to keep the reader's place, so it is the hand that counts.
    for (const gesture of ["wheel", "touchmove", "pointerdown", "keydown"]) {
      byId("log").addEventListener(gesture, () => (this.#scrolledAt = performance.now()), { passive: true });
    }
  }

  /** @param {Action} action */
  add({ changes, ...action }) {
    if (action.summary) byId("spoken").textContent = (calledCritical(action) ?? action).summary;
    if (action.kind !== "play") this.load();
    if (linked()) return;
    const list = byId("log").querySelector("ol");
    const isReading = performance.now() - this.#scrolledAt < READING_MILLISECONDS;
    this.#hasUnread = isReading && Boolean(list?.scrollTop);
    this.#show([action, ...this.#entries.filter(({ seq }) => seq !== action.seq)]);
    if (!this.#hasUnread) list?.scrollTo(0, 0);
  }

  showNewest() {
    this.#hasUnread = false;
    this.#show(this.#entries);
    byId("log").querySelector("ol")?.scrollTo(0, 0);
    if (!linked()) return;
    const fragment = new URLSearchParams(location.hash.slice(1));
    fragment.delete("action");
    location.hash = String(fragment);
  }

  load = coalesced(async () => {
    const { session, state } = this.#table;
    const top = linked();
    const page = await storyPage(session, { before: top ? top + 1 : undefined, limit: PAGE_LENGTH });
    // The feed may have run ahead of the reply.
    const newest = Math.max(state.seq, page.entries[0]?.seq ?? 0);
    const live = top ? [] : this.#entries.filter(({ seq }) => seq > newest && seq <= this.#table.state.seq);
    this.#hasOlder = page.hasOlder;
    this.#show([...live, ...page.entries]);
  });

  /** @param {Entry[]} entries */
  #show(entries) {
    this.#hasOlder ||= entries.length > PAGE_LENGTH;
    this.#entries = entries.slice(0, PAGE_LENGTH);
    patch(byId("log"), this.#heading(), this.#list());
  }

  #heading() {
    const table = this.#table;
    const small = { class: "small" };
    const newest = { class: "small primary", "data-key": "newest" };
    const buttons = [
      (linked() > 0 || this.#hasUnread) && button("Back to the newest", () => this.showNewest(), newest),
      table.isGm && button("Undo", () => revise(table, { type: "undo" }), small),
      table.isGm && button("Redo", () => revise(table, { type: "redo" }), small),
    ];
    return h(
      "div",
      { class: "row apart" },
      h("h2", { class: "eyebrow" }, "Log"),
      h("div", { class: "row" }, buttons),
    );
  }

  #list() {
    const [table, entries] = [this.#table, this.#entries];
    if (!entries.length) return h("p", { class: "muted" }, "Nothing has happened yet.");
    const href = linkTo("table", { action: entries[entries.length - 1].seq - 1, as: table.session.as });
    // An action may change what a player sees, as hiding an NPC does, and have nothing to tell them.
    const told = entries.filter(({ text }) => text || table.isGm);
    return h(
      "ol",
      { tabindex: 0, "aria-label": "Actions, newest first" },
      told.map((each) => entry(table, each, each.seq === linked())),
      this.#hasOlder && h("li", { class: "older" }, h("a", { class: "button small", href }, "Older")),
    );
  }
}

/** The action that the address points at, which heads the page; 0 to follow the newest. */
function linked() {
  return Number(/^\d{1,9}$/.exec(settings().get("action") ?? "")?.[0] ?? 0);
}
