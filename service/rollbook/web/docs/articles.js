/** What the page says of one route, command or event. */

import { h } from "../shared/dom.js";
import { asJson, inline, paragraphs } from "./prose.js";
import { disclosure, fields, shape } from "./schemas.js";
import { resolved, routesOf } from "./topics.js";
import { tryingForm } from "./trying.js";

/** @typedef {import("./topics.js").Route} Route */

const ADVICE = `To try a command or a route, give a session's id and a token above. What you send is really done.

To generate a client, use [openapi.json](openapi.json).`;

/** @param {Fields} contract */
export function introduction({ info }) {
  const title = h("h2", {}, `${info.title} ${info.version}`);
  return h("article", {}, title, paragraphs(info.description), paragraphs(ADVICE));
}

/** @param {Fields} contract @param {import("./topics.js").Topic} topic */
export function article(contract, { name, group, about, route, schema }) {
  const heading = [
    h("p", { class: "eyebrow" }, group),
    h("h2", {}, route && !schema ? `${route.method} ${route.path}` : name),
    paragraphs(about),
  ];
  if (!route) return h("article", {}, heading, example(schema?.examples?.[0]), fieldsOf(contract, schema));
  if (!schema) return h("article", {}, heading, aboutRoute(contract, route));

  const preview = routesOf(contract).find(({ operationId }) => operationId === "preview_action");
  const sentTo = h("a", { href: `#${route.operationId}` }, `${route.method} ${route.path}`);
  return h(
    "article",
    {},
    heading,
    tryingForm(route, schema.examples?.[0] ?? { type: name }, preview),
    h("p", { class: "muted" }, "It is sent to ", sentTo, ", which lists the replies."),
    fieldsOf(contract, schema),
  );
}

/** @param {Fields} contract @param {Route} route */
function aboutRoute(contract, route) {
  const { security, parameters, requestBody, responses } = route;
  const body = requestBody?.content["application/json"];
  const tokens = security.flatMap(Object.keys).map((/** @type {string} */ kind) => {
    return h("p", { class: "muted" }, contract.components.securitySchemes[kind].description);
  });
  const replies = Object.entries(responses).map(([status, each]) => reply(contract, status, each));
  return [
    tryingForm(route, body && (exampleOf(contract, body) ?? {})),
    section("Token", tokens.length ? tokens : h("p", { class: "muted" }, "It needs none.")),
    parameters.length > 0 && section("Parameters", fields(contract, parameters)),
    body && section("Body", shape(contract, body.schema)),
    section("Replies", replies),
  ];
}

/** @param {Fields} contract @param {string} status @param {Fields} response */
function reply(contract, status, response) {
  const { description, headers = {}, content = {} } = resolved(contract, response);
  const named = Object.entries(headers).map(([name, header]) => ({ name, ...header }));
  return disclosure([h("code", {}, status), " ", inline(description)], () => [
    named.length > 0 && fields(contract, named),
    Object.entries(content).map(([mediaType, body]) => [
      h("code", {}, mediaType),
      shape(contract, body.schema),
      example(exampleOf(contract, body)),
    ]),
  ]);
}

/** @param {Fields} contract @param {Fields} body As OpenAPI describes one media type. */
function exampleOf(contract, { example, examples = {}, schema }) {
  const first = resolved(contract, schema.oneOf?.[0] ?? schema);
  return example ?? Object.values(examples)[0]?.value ?? first.examples?.[0];
}

/** @param {unknown} value */
function example(value) {
  return value !== undefined && h("pre", {}, asJson(value));
}

/** @param {Fields} contract @param {Fields} [schema] */
function fieldsOf(contract, schema = {}) {
  return section("Fields", shape(contract, schema));
}

/** @param {string} title @param {Child} content */
function section(title, content) {
  return h("section", { class: "stack" }, h("h3", { class: "eyebrow" }, title), content);
}
