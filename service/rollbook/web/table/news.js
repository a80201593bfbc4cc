/** For someone who comes back: what has changed since they last looked, and whom the table is waiting for. */

import { button, byId, h, patch } from "../shared/dom.js";
import { linkTo } from "../shared/links.js";
import { keep, recall } from "../shared/memory.js";
import { differences } from "./differences.js";
import { waitingLine } from "./encounter.js";
import { coalesced } from "./pacing.js";
import { storyPage } from "./story.js";

const MOST_READ = 30;
const MOST_TOLD = 5;

/** @param {Table} table */
export function mountNews(table) {
  const news = new News(table);
  const bookmark = `seen ${table.session.id} ${table.you.id}`;
  /** The last seq that was seen, while the page is hidden, cut off or just opened. @type {number | null} */
  let left = recall(bookmark);
  let seen = table.state.seq;
  if (left === seen) left = null;

  const look = () => {
    if (document.hidden || table.isLive === false) {
      left ??= seen;
      return;
    }
    if (left !== null) news.tellSince(left);
    [left, seen] = [null, table.state.seq];
    keep(bookmark, seen);
  };
  document.addEventListener("visibilitychange", look);
  table.follow(look);
  table.follow(() => news.draw());
  table.on("action", ({ kind }) => kind !== "play" && news.load());
  table.on("sent", () => news.dismiss());
}

class News {
  #table;
  /** The absence: it began after `seen`. `until` is the last action that was missed, once that is known.
   * @type {{seen: number, until?: number} | undefined} */
  #absence;
  /** @type {{then: State, told: Action[], more: boolean} | undefined} */
  #missed;

  /** @param {Table} table */
  constructor(table) {
    this.#table = table;
  }

  /** News that is still on show is added to. @param {number} seen */
  tellSince(seen) {
    this.#absence = { seen: this.#absence?.seen ?? seen };
    this.load();
  }

  dismiss() {
    this.#absence = this.#missed = undefined;
    this.draw();
  }

  /** The log is asked, and not the feed, which may still be catching up. */
  load = coalesced(async () => {
    const [absence, { session }] = [this.#absence, this.#table];
    if (!absence) return;
    const { seen, until } = absence;
    const range = { after: seen, before: until && until + 1, limit: MOST_READ };
    const { entries, hasOlder } = await storyPage(session, range);
    // A correction is news only if it changes what had been seen. The others are in the story itself.
    const told = entries.filter(
      ({ kind, status, summary, revised }) =>
        summary && status !== "undone" && (kind === "play" || revised[0]?.seq <= seen),
    );
    const then = told.length > 0 && (await session.state(seen));
    if (absence !== this.#absence) return;
    if (!then) return this.dismiss();
    absence.until = entries[0].seq;
    this.#missed = {
      then,
      told: told.slice(0, MOST_TOLD).reverse(),
      more: hasOlder || told.length > MOST_TOLD,
    };
    this.draw();
  });

  draw() {
    if (!this.#missed) return patch(byId("news"));
    const [{ then, told, more }, { state, session }] = [this.#missed, this.#table];
    const changes = Object.values({ ...then.characters, ...state.characters }).flatMap(({ id, name }) => {
      const changed = differences(then.characters[id], state.characters[id]).join(", ");
      return changed ? h("li", {}, h("b", {}, name), " ", changed) : [];
    });
    const story = told.map(({ summary }) => h("li", { class: "prose" }, summary));
    const dismiss = button("Dismiss", () => this.dismiss(), { class: "quiet small" });
    const href = linkTo("replay", { at: then.seq, as: session.as });
    patch(
      byId("news"),
      h("div", { class: "row apart" }, h("h2", {}, "While you were away"), dismiss),
      changes.length > 0 && h("ul", { class: "changes" }, changes),
      h("ol", { class: "stack muted" }, more && h("li", {}, "…"), story),
      h(
        "p",
        { class: "row apart" },
        h("b", {}, waitingLine(this.#table) || "The table is waiting for nobody."),
        h("a", { href }, "Replay it from where you left"),
      ),
    );
  }
}
