/** The form that sends a request as it is written, once, and shows the reply. */

import { byId, h, labelled, select } from "../shared/dom.js";
import { serviceFor } from "../shared/links.js";
import { asJson } from "./prose.js";

/**
 * @typedef {import("./topics.js").Route} Route
 * @typedef {{url: URL, method: string, headers: Record<string, string>, body?: string | File}} Written
 */

const MOST_SHOWN = 100_000;

/** @param {Route} route @param {unknown} [example] A JSON body. @param {Route} [preview] Takes the same body. */
export function tryingForm(route, example, preview) {
  /** @type {Fields[]} */
  const asked = route.parameters.filter((/** @type {Fields} */ { name }) => name !== "session");
  const [needed, optional] = [true, false].map((is) =>
    asked.filter((each) => each.required === is).map(input),
  );
  const outcome = h("div", { class: "stack", role: "status" });
  const buttons = [
    h("button", { class: "primary" }, "Send"),
    preview && h("button", { name: "preview" }, "Preview"),
  ];
  const form = h(
    "form",
    { class: "panel", "aria-label": "Try it" },
    needed.length > 0 && h("div", { class: "parameters" }, needed),
    route.requestBody && bodyInput(example),
    optional.length > 0 &&
      h("details", {}, h("summary", {}, "Optional parameters"), h("div", { class: "parameters" }, optional)),
    h("div", { class: "row" }, buttons),
    outcome,
  );
  let isSending = false;
  // The second click of a double click may come after the reply to the first.
  form.onclick = (event) => {
    if (event.detail > 1 && event.target instanceof HTMLButtonElement) event.preventDefault();
  };
  form.onsubmit = async (event) => {
    event.preventDefault();
    if (isSending) return;
    isSending = true;
    outcome.replaceChildren("Sending…");
    try {
      const chosen = preview && event.submitter === buttons[1] ? preview : route;
      outcome.replaceChildren(...(await send(write(chosen, new FormData(form)))));
    } catch (error) {
      outcome.replaceChildren(h("p", { class: "fault" }, /** @type {Error} */ (error).message));
    } finally {
      isSending = false;
    }
  };
  return form;
}

/** @param {Fields} parameter */
function input({ name, required, schema }) {
  /** @type {string[] | false} */
  const choices = schema.enum ?? (schema.type === "boolean" && ["true", "false"]);
  const control = choices
    ? select([["", ""], ...choices.map((each) => /** @type {[string, string]} */ ([each, each]))])
    : h("input", { placeholder: schema.default?.toString(), spellcheck: "false" });
  return labelled(name, Object.assign(control, { name, required }));
}

/** @param {unknown} [example] Without one, the body is a file. */
function bodyInput(example) {
  if (!example) return labelled("Body", h("input", { name: "body", type: "file", required: true }));
  const text = asJson(example);
  const rows = Math.min(16, text.split("\n").length + 1);
  return labelled("Body", h("textarea", { name: "body", rows, spellcheck: "false" }, text));
}

/** @param {Route} route @param {FormData} values @returns {Written} */
function write({ method, path, parameters, requestBody, security }, values) {
  values.set("session", path.includes("{session}") ? given("session", "the session’s id") : "");
  const filled = path.replace(/\{(\w+)\}/g, (_, name) => encodeURIComponent(String(values.get(name))));
  const url = new URL(`.${filled}`, serviceFor().url);
  /** @type {Record<string, string>} */
  const headers = {};
  for (const { name, in: place } of parameters) {
    const value = String(values.get(name) ?? "");
    if (value && place === "query") url.searchParams.set(name, value);
    if (value && place === "header") headers[name] = value;
  }
  if (security.length) headers.Authorization = `Bearer ${given("token", "a token")}`;
  if (requestBody) [headers["Content-Type"]] = Object.keys(requestBody.content);
  return { url, method, headers, body: values.get("body") ?? undefined };
}

/** @param {"session" | "token"} id @param {string} what */
function given(id, what) {
  const value = /** @type {HTMLInputElement} */ (byId(id)).value.trim();
  if (value) return value;
  byId(id).focus();
  throw new Error(`First give ${what}, at the top of the page.`);
}

/** @param {Written} request */
async function send(request) {
  const response = await fetch(request.url, request);
  const text = await response.text();
  const isJson = /[/+]json(;|$)/.test(response.headers.get("Content-Type") ?? "");
  const shown = isJson && text.length < MOST_SHOWN ? asJson(JSON.parse(text)) : text.slice(0, MOST_SHOWN);
  const rest =
    text.length > MOST_SHOWN ? `\n… and ${(text.length - MOST_SHOWN).toLocaleString("en")} more` : "";
  const headers = [...response.headers].map((header) => header.join(": ")).join("\n");
  return [
    h("b", { class: response.ok ? "accepted" : "fault" }, `${response.status} ${response.statusText}`),
    h("pre", { class: "reply", tabindex: 0, role: "group", "aria-label": "The reply" }, shown, rest),
    h("details", {}, h("summary", {}, "Its headers"), h("pre", {}, headers)),
    h("details", {}, h("summary", {}, "With curl"), h("pre", {}, curl(request))),
  ];
}

/** The token is left to the shell, so that the line is safe to paste anywhere. @param {Written} request */
function curl({ url, method, headers, body }) {
  /** @param {string} text */
  const quoted = (text) => `'${text.replaceAll("'", "'\\''")}'`;
  const lines = Object.entries(headers).map(([name, value]) =>
    name === "Authorization" ? '-H "Authorization: Bearer $TOKEN"' : `-H ${quoted(`${name}: ${value}`)}`,
  );
  if (body) lines.push(`--data-binary ${quoted(body instanceof File ? `@${body.name}` : body)}`);
  return [`curl -X ${method} ${quoted(url.href)}`, ...lines].join(" \\\n  ");
}
