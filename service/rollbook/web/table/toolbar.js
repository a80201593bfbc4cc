/** The masthead's buttons, and the keys that stand for the commonest clicks. */

import { button, byId, h, patch } from "../shared/dom.js";
import { linkTo } from "../shared/links.js";
import { download } from "./exporting.js";
import { manageLinks } from "./invitations.js";
import { single } from "./pacing.js";
import { chooseCommand } from "./palette.js";
import { showRecap } from "./recap.js";
import { revise } from "./revising.js";
import { AUDIENCES } from "./rolling.js";

/** @param {Table} table */
export function mountToolbar(table) {
  const quiet = { class: "quiet" };
  const tools = [
    table.canAct && button("Commands", () => chooseCommand(table), { "aria-keyshortcuts": "Control+K" }),
    button("Recap", () => showRecap(table), quiet),
    table.isGm &&
      button(
        "Export",
        single(() => download(table)),
        quiet,
      ),
    table.isGm && button("Links", () => manageLinks(table), quiet),
    h("a", { class: "button quiet", href: linkTo("replay", { as: table.session.as }) }, "Replay"),
  ];
  byId("tools").append(...tools.filter((tool) => tool !== false));
  byId("game").textContent = table.game.title;
  table.follow(() => {
    const { isLive, canAct, rolling } = table;
    patch(byId("connection"), isLive ? "Live" : isLive === false ? "Reconnecting…" : "Connecting…");
    byId("connection").toggleAttribute("data-live", Boolean(isLive));
    const sign = `Seen by: ${AUDIENCES[rolling.visibility]}`;
    const change = () => byId("audience").focus();
    patch(
      byId("secrecy"),
      canAct && rolling.isSecret && button(sign, change, { class: "small primary secret" }),
    );
  });

  addEventListener("keydown", (event) => {
    if (!(event.ctrlKey || event.metaKey) || event.repeat || document.querySelector("dialog")) return;
    const typing = event.target instanceof HTMLInputElement && event.target.type !== "checkbox";
    /** @type {Record<string, false | (() => unknown)>} */
    const shortcuts = {
      k: table.canAct && (() => chooseCommand(table)),
      z: table.isGm && !typing && (() => revise(table, { type: "undo" })),
      Enter: !typing && (() => document.getElementById("confirm")?.click()),
    };
    const run = shortcuts[event.key];
    if (!run) return;
    event.preventDefault();
    run();
  });
}
