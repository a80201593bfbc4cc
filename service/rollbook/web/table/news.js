/** For someone who comes back: what has changed since they last looked, and whom the table is waiting for. */

import { button, byId, h, patch } from "../shared/dom.js";
import { linkTo } from "../shared/links.js";
import { keep, recall } from "../shared/memory.js";
import { differences } from "./differences.js";
import { waitingLine } from "./encounter.js";

const MOST_TOLD = 5;

/** @param {Table} table */
export function mountNews(table) {
  const bookmark = `seen ${table.session.id} ${table.you.id}`;
  const look = () => document.hidden || keep(bookmark, table.state.seq);
  const comeBack = () => {
    const seen = recall(bookmark);
    if (!document.hidden && seen !== null && seen < table.state.seq) catchUp(table, seen);
    look();
  };
  comeBack();
  document.addEventListener("visibilitychange", comeBack);
  table.follow(look);
}

/** @param {Table} table @param {number} seen */
async function catchUp(table, seen) {
  const { session, state: now } = table;
  const waiting = waitingLine(table);
  const missed = { after: seen, before: now.seq + 1, order: "newest", limit: MOST_TOLD };
  const [then, { actions, next }] = await Promise.all([session.state(seen), session.actions(missed)]);
  if (!actions.length) return;

  const changes = Object.values({ ...then.characters, ...now.characters }).flatMap(({ id, name }) => {
    const changed = differences(then.characters[id], now.characters[id]).join(", ");
    return changed ? h("li", {}, h("b", {}, name), " ", changed) : [];
  });
  const told = actions.reverse().map((action) => h("li", { class: "prose" }, action.summary || action.text));
  const dismiss = button("Dismiss", () => patch(byId("news")), { class: "quiet small" });
  const replay = h(
    "a",
    { href: linkTo("replay", { at: seen, as: session.as }) },
    "Replay it from where you left",
  );
  patch(
    byId("news"),
    h("div", { class: "row apart" }, h("h2", {}, "While you were away"), dismiss),
    changes.length > 0 && h("ul", { class: "changes" }, changes),
    h("ol", { class: "stack muted" }, next !== null && h("li", {}, "…"), told),
    h("p", { class: "row apart" }, h("b", {}, waiting || "The table is waiting for nobody."), replay),
  );
}
