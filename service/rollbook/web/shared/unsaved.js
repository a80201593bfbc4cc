/** Whether a dialog holds typing that closing it would lose. */

/**
 * Watches the forms that have something to send. A search box or a filter has no button, and is not one.
 * @param {HTMLElement} body @returns {() => boolean}
 */
export function watchTyping(body) {
  const results = () => [...body.querySelectorAll(".copyable")];
  const first = contents(body);
  /** What stood to be copied at the last keystroke, or undefined before the first. @type {Element[] | undefined} */
  let earlier;
  body.addEventListener("input", () => {
    earlier = results();
  });
  // A form that stays open once it is sent, such as one that makes a link, shows that by its result.
  return () =>
    results().every((result) => earlier?.includes(result)) && !!earlier && contents(body) !== first;
}

/** @param {HTMLElement} body */
function contents(body) {
  const forms = [...body.querySelectorAll("form")].filter((form) => form.querySelector("button.primary"));
  const controls = forms.flatMap((form) => [...form.querySelectorAll("input, select, textarea")]);
  const values = /** @type {HTMLInputElement[]} */ (controls).map(({ type, checked, value }) =>
    type === "checkbox" || type === "radio" ? checked : value,
  );
  return JSON.stringify(values);
}
