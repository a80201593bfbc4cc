/** Words for where a session came from, which tell a fork or an import from its original. */

/** Such as "Fork" or "Import 2". An original has none. @param {Fields} session */
export function sourceTag({ source }) {
  if (!source) return "";
  const kind = source.kind === "fork" ? "Fork" : "Import";
  return source.number > 1 ? `${kind} ${source.number}` : kind;
}

/** The tag comes first, since a tab or a narrow list shows only the start. @param {Fields} session */
export function taggedName(session) {
  return [sourceTag(session), session.name].filter(Boolean).join(" · ");
}

/**
 * Such as "Forked from The tavern at action 8 on 8 Jan 2027, 20:15".
 * @param {Fields} session @param {Fields} [parent] The session that was forked, if the reader knows it.
 */
export function sourceLine({ source, created_at }, parent) {
  if (!created_at) return "";
  const when = new Date(created_at).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
  if (!source) return `Started on ${when}`;
  const at = `at action ${source.seq.toLocaleString("en")} on ${when}`;
  if (source.kind === "import") return `Imported ${at}`;
  return parent ? `Forked from “${taggedName(parent)}” ${at}` : `Forked ${at}`;
}
