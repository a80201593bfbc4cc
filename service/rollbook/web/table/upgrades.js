/** The browser opens the table from its cache, to save a phone two round trips. This checks it afterwards. */

/** Load the page again if the service now has another, as it does after an upgrade. */
export async function reloadIfOutdated() {
  const files = [...document.querySelectorAll("script, link")].map(
    (tag) => tag.getAttribute("src") ?? tag.getAttribute("href") ?? "",
  );
  // An outage is for the feed to report.
  const reply = await fetch(location.href, { cache: "no-cache" }).catch(() => undefined);
  const html = reply?.ok && (await reply.text());
  const ours = files.filter((file) => file.includes("bundles/"));
  if (html && !ours.every((file) => html.includes(file))) location.reload();
}
