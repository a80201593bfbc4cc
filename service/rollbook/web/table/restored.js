/** After a restore: the GM is asked about the links that may have been revoked since the backup. */

import { toast } from "../shared/dialogs.js";
import { button, byId, h, patch } from "../shared/dom.js";
import { knownTokens } from "../shared/tokens.js";
import { manageLinks } from "./invitations.js";

const MOST_NAMED = 12;

/** @param {Table} table */
export async function mountRestored(table) {
  if (!table.isGm) return;
  const tokens = await knownTokens(table.session);
  const waiting = tokens.filter(({ confirmed }) => !confirmed);
  if (!waiting.length) return patch(byId("restored"));

  const confirm = async () => {
    await table.session.request("POST", "/confirmations", { repeatable: true });
    patch(byId("restored"));
    toast("The links work again.");
  };
  const review = () => manageLinks(table).then(() => mountRestored(table));
  const names = waiting.map(({ name, role }) => `${name} (${role === "gm" ? "GM" : role})`);
  const more = names.length > MOST_NAMED ? `, and ${names.length - MOST_NAMED} more` : "";
  patch(
    byId("restored"),
    h("h2", {}, "Restored from a backup"),
    h(
      "p",
      { class: "prose" },
      `These links do not work yet: ${names.slice(0, MOST_NAMED).join(", ")}${more}.`,
    ),
    h(
      "p",
      { class: "muted" },
      "If you revoked any of them after the backup was made, revoke it again first.",
    ),
    h(
      "div",
      { class: "row" },
      button("Let them work", confirm, { class: "primary" }),
      button("Revoke some first", review),
    ),
  );
}
