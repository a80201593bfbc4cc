/** The whole session as a file, which the front page can import. */

import { h } from "../shared/dom.js";

/** @param {Table} table */
export async function download({ session }) {
  const file = new Blob([await session.get("/export")], { type: "application/x-ndjson" });
  const href = URL.createObjectURL(file);
  h("a", { href, download: `rollbook-${session.id}.jsonl` }).click();
  URL.revokeObjectURL(href);
}
