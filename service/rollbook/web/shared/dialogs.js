/** Dialogs, passing notices and the clipboard. */

import { button, byId, h } from "./dom.js";
import { explained } from "./faults.js";
import { watchTyping } from "./unsaved.js";

const TOAST_MILLISECONDS = 6000;

/** @type {ReturnType<typeof setTimeout> | undefined} */
let fading;

/** @param {string} message */
export function toast(message) {
  byId("toast").textContent = message;
  clearTimeout(fading);
  fading = setTimeout(() => byId("toast").replaceChildren(), TOAST_MILLISECONDS);
}

/** Any failure that nothing else explains, such as a refused click, becomes a notice. */
export function toastFailures() {
  addEventListener("unhandledrejection", (event) => {
    toast(explained(event.reason));
    if (event.reason.name === "Problem") event.preventDefault();
  });
}

/**
 * A modal dialog. It resolves with what `close` is given, or undefined if it is dismissed. Esc and Close
 * ask first if that would lose what was typed.
 * @template T @param {string} title @param {(close: (answer?: T) => void) => Child} content
 * @returns {Promise<T | undefined>}
 */
export function dialog(title, content) {
  return new Promise((resolve) => {
    /** @param {T} [answer] */
    const close = (answer) => {
      element.close();
      element.remove();
      resolve(answer);
    };
    const dismiss = async () => {
      if (!unsaved() || (await discarding())) close();
    };
    /** @param {Event} event */
    const oncancel = (event) => {
      if (!event.cancelable) return;
      event.preventDefault();
      dismiss();
    };
    // Browsers let a page stop only one Esc in a row, so a dialog that the next one closes opens again.
    const onclose = () => {
      if (!element.isConnected) return;
      element.showModal();
      dismiss();
    };
    const header = h("header", {}, h("h2", {}, title), button("Close", dismiss, { class: "quiet" }));
    const body = h("div", { class: "stack" }, content(close));
    const element = h("dialog", { "aria-label": title, oncancel, onclose }, header, body);
    const unsaved = watchTyping(body);
    document.body.append(element);
    element.showModal();
    /** @type {HTMLElement | null} */ (body.querySelector("input, select, textarea, .primary"))?.focus();
  });
}

/** Whether the user means to lose what they typed. Enter and Esc both keep it. */
function discarding() {
  return dialog("Discard what you typed?", (/** @type {(answer?: boolean) => void} */ close) => [
    h("p", {}, "It has not been saved."),
    h(
      "div",
      { class: "row" },
      button("Keep editing", () => close(), { class: "primary" }),
      button("Discard", () => close(true)),
    ),
  ]);
}

/** @param {string} title @param {Child} question @param {string} yes */
export async function confirmed(title, question, yes) {
  /** @param {(answer: boolean) => void} close */
  const content = (close) => [question, button(yes, () => close(true), { class: "primary" })];
  return Boolean(await dialog(title, content));
}

/** Text to take away, with a button that copies it. @param {string} label @param {string} text @param {number} [rows] */
export function copyable(label, text, rows = 2) {
  const box = h("textarea", { readonly: true, rows, "aria-label": label }, text);
  const copy = button("Copy", async () => {
    box.select();
    // A plain-HTTP origin has no `navigator.clipboard`.
    const written = navigator.clipboard?.writeText(box.value) ?? Promise.reject();
    const copied = await written.then(
      () => true,
      () => document.execCommand("copy"),
    );
    copy.textContent = copied ? "Copied" : "Press Ctrl+C";
  });
  return h(
    "div",
    { class: "stack copyable" },
    h("div", { class: "row apart" }, h("b", {}, label), copy),
    box,
  );
}
