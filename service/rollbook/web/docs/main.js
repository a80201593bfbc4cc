/** The API's page: the OpenAPI document, one topic at a time. General viewers take seconds over its unions. */

import { byId, h } from "../shared/dom.js";
import { serviceFor } from "../shared/links.js";
import { article, introduction } from "./articles.js";
import { findTopics, topicsOf } from "./topics.js";

/** @typedef {import("./topics.js").Topic} Topic */

const search = /** @type {HTMLInputElement} */ (byId("search"));
search.focus();
byId("finding").onsubmit = (event) => {
  event.preventDefault();
  byId("topics").querySelector("a")?.click();
};

try {
  const service = serviceFor();
  const [contract, { systems }] = await Promise.all([
    service.request("GET", "openapi.json"),
    service.request("GET", "v1/systems"),
  ]);
  browse(contract, topicsOf(contract, systems));
} catch (error) {
  byId("topic").append(h("p", { class: "fault", role: "alert" }, /** @type {Error} */ (error).message));
}

/** @param {Fields} contract @param {Topic[]} topics */
function browse(contract, topics) {
  const list = () => {
    const found = findTopics(topics, search.value);
    const groups = search.value.trim() ? new Map([["Found", found]]) : inGroups(found);
    const lists = [...groups].map(([title, members]) => [
      h("h2", { class: "eyebrow" }, members.length ? title : "Nothing has that name"),
      h("ul", {}, members.map(entry)),
    ]);
    byId("topics").replaceChildren(...lists.flat());
    byId("topics").scrollTo(0, 0);
    markShown();
  };
  const show = () => {
    const topic = topics.find(({ key }) => `#${encodeURI(key)}` === location.hash);
    byId("topic").replaceChildren(topic ? article(contract, topic) : introduction(contract));
    byId("topic").scrollTo(0, 0);
    markShown();
  };
  search.oninput = list;
  addEventListener("hashchange", () => {
    show();
    byId("topic").focus();
  });
  list();
  show();
}

/** @param {Topic[]} topics */
function inGroups(topics) {
  const titles = new Set(topics.map(({ group }) => group));
  return new Map([...titles].map((title) => [title, topics.filter(({ group }) => group === title)]));
}

/** @param {Topic} topic */
function entry({ key, name, kind, about }) {
  const summary = about.split("\n\n")[0].replaceAll("`", "");
  const parts = [h("code", {}, name), h("small", { class: "kind" }, kind), h("small", {}, summary)];
  return h("li", {}, h("a", { href: `#${encodeURI(key)}` }, parts));
}

function markShown() {
  for (const link of byId("topics").querySelectorAll("a")) {
    link.setAttribute("aria-current", String(link.hash === location.hash));
  }
}
