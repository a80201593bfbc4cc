/** The pages' addresses. Each is relative to this module, so the service may sit under any prefix. */

import { Rollbook } from "../client.js";

const ROOT = new URL("../../", import.meta.url);

/** The id in this page's path. */
export const sessionId = location.pathname.slice(location.pathname.lastIndexOf("/") + 1);

/** The settings in this page's address: the fragment's, and then the query's. */
export function settings() {
  return new URLSearchParams(`${location.hash.slice(1)}&${location.search.slice(1)}`);
}

/** @param {string} [token] */
export function serviceFor(token) {
  return new Rollbook({ url: ROOT, token });
}

/** @param {"table" | "overlay" | "replay"} page @param {Fields} [fragment] @param {string} [session] */
export function linkTo(page, fragment = {}, session = sessionId) {
  const url = new URL(`${page}/${session}`, ROOT);
  url.hash = String(
    new URLSearchParams(Object.entries(fragment).filter(([, value]) => value || value === 0)),
  );
  return url.href;
}
