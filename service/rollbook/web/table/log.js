/** One page of the log. However long the session, the page holds no more than this, in memory or on screen. */

import { button, byId, h, patch } from "../shared/dom.js";
import { linkTo, settings } from "../shared/links.js";
import { calledCritical } from "../shared/outcomes.js";
import { entry } from "./entries.js";
import { coalesced } from "./pacing.js";
import { revise } from "./revising.js";

const PAGE_LENGTH = 30;

/** An action as it now stands. `first` is the action as first played, if it has been revised since.
 * @typedef {Action & {status?: string, first?: Action}} Entry */

export class Log {
  #table;
  /** Newest first. @type {Entry[]} */
  #entries = [];
  #hasOlder = false;

  /** @param {Table} table */
  constructor(table) {
    this.#table = table;
    addEventListener("hashchange", async () => {
      await this.load();
      byId("log").querySelector("ol")?.scrollTo(0, 0);
      if (linked()) byId("log").scrollIntoView({ block: "nearest" });
    });
  }

  /** @param {Action} action */
  add({ changes, ...action }) {
    byId("spoken").textContent = (calledCritical(action) ?? action).summary;
    if (!linked()) this.#show([action, ...this.#entries.filter(({ seq }) => seq !== action.seq)]);
    if (action.kind !== "play") this.load();
  }

  load = coalesced(async () => {
    const [top, since] = [linked(), this.#table.state.seq];
    const page = await this.#page(top ? top + 1 : undefined);
    // The feed may have run ahead of the reply.
    const newest = Math.max(since, page.entries[0]?.seq ?? 0);
    const live = top ? [] : this.#entries.filter(({ seq }) => seq > newest && seq <= this.#table.state.seq);
    this.#hasOlder = page.hasOlder;
    this.#show([...live, ...page.entries]);
  });

  /** @param {number} [before] */
  async #page(before) {
    const { session } = this.#table;
    const query = { before, order: "newest", limit: PAGE_LENGTH };
    const { actions, next } = await session.actions(query);
    const revised = actions.some(({ status, kind }) => status === "revised" || kind === "reveal");
    const bounds = { after: (next ?? 1) - 1, before: actions[0]?.seq + 1 };
    const story = revised ? (await session.actions({ ...query, ...bounds, view: "story" })).actions : [];

    const entries = new Map(story.map((action) => [action.seq, action]));
    for (const action of actions) {
      const now = action.status === "revised" && entries.get(action.seq);
      entries.set(action.seq, now ? { ...now, first: action } : action);
    }
    return { entries: [...entries.values()].sort((a, b) => b.seq - a.seq), hasOlder: next !== null };
  }

  /** @param {Entry[]} entries */
  #show(entries) {
    this.#hasOlder ||= entries.length > PAGE_LENGTH;
    this.#entries = entries.slice(0, PAGE_LENGTH);
    patch(byId("log"), heading(this.#table), this.#list());
  }

  #list() {
    const [table, entries] = [this.#table, this.#entries];
    if (!entries.length) return h("p", { class: "muted" }, "Nothing has happened yet.");
    const href = linkTo("table", { action: entries[entries.length - 1].seq - 1, as: table.session.as });
    return h(
      "ol",
      { tabindex: 0, "aria-label": "Actions, newest first" },
      entries.map((each) => entry(table, each, each.seq === linked())),
      this.#hasOlder && h("li", { class: "older" }, h("a", { class: "button small", href }, "Older")),
    );
  }
}

/** @param {Table} table */
function heading(table) {
  const small = { class: "small" };
  const buttons = [
    linked() > 0 && button("Back to the newest", toNewest, { class: "small primary", "data-key": "newest" }),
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

/** The action that the address points at, which heads the page; 0 to follow the newest. */
function linked() {
  return Number(/^\d{1,9}$/.exec(settings().get("action") ?? "")?.[0] ?? 0);
}

function toNewest() {
  const fragment = new URLSearchParams(location.hash.slice(1));
  fragment.delete("action");
  location.hash = String(fragment);
}
