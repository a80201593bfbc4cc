/** A refusal in a form's own terms. The service names a field by its path, and a form by its captions. */

import { titleOf } from "./words.js";

/** What went wrong, with `attacks[0].to_hit` told as "Attacks 1 › To hit". @param {unknown} error */
export function explained(error) {
  const { message, body } = /** @type {Fields} */ (error);
  /** @param {string} told @param {Fields} fault */
  const captioned = (told, { field, detail }) => {
    if (!detail.startsWith(`${field}: `)) return told;
    const place = captionsOf(field).filter(
      (caption, index, all) => !all[index + 1]?.startsWith(`${caption} `),
    );
    return told.replace(detail, () => place.join(" › ") + detail.slice(field.length));
  };
  return /** @type {string} */ ((body?.errors ?? []).reduce(captioned, message));
}

/** Unfold and focus the first field that a refusal names, or else the group that holds it.
 * @param {HTMLElement} form @param {unknown} error */
export function showField(form, error) {
  const [fault] = /** @type {Fields} */ (error).body?.errors ?? [];
  /** @type {Element} */
  let place = form;
  for (const step of fault?.field.replace(/^command\./, "").match(/[^.[\]]+/g) ?? []) {
    place = partOf(place, step) ?? place;
  }
  const input = place !== form && place.querySelector("input:not([type=hidden]), select, textarea, button");
  if (!(input instanceof HTMLElement)) return;
  for (const fold of form.querySelectorAll("details")) fold.open ||= fold.contains(input);
  input.focus();
}

/** A control marks its element with its name in `data-field`. The rows of a list have none, and are counted.
 * @param {Element} place @param {string} step */
function partOf(place, step) {
  const parts = [...place.querySelectorAll("[data-field]")].filter(
    (part) => part.parentElement?.closest("[data-field], form") === place,
  );
  const rows = parts.filter((part) => !part.getAttribute("data-field"));
  return parts.find((part) => part.getAttribute("data-field") === step) ?? rows[Number(step)];
}

/** From the outside in: "Attacks", "Attacks 1", "To hit". An amendment's form is its command's. @param {string} field */
function captionsOf(field) {
  return field
    .replace(/^command\./, "")
    .split(".")
    .flatMap((step) => {
      const [name, index] = step.split("[");
      return index ? [titleOf(name), `${titleOf(name)} ${Number.parseInt(index, 10) + 1}`] : [titleOf(name)];
    });
}
