/** The editor's dialog: a form, and under it what the sheet comes to. */

import { dialog } from "../../shared/dialogs.js";
import { h, patch } from "../../shared/dom.js";
import { explained } from "../../shared/faults.js";
import { form } from "../../shared/submitting.js";
import { caution } from "../odds.js";
import { afterTyping } from "../pacing.js";
import { audienceField } from "../rolling.js";
import { send } from "../sending.js";

/**
 * @typedef {object} Editing
 * @property {string} title
 * @property {string} verb What the button says.
 * @property {Child} content
 * @property {() => Child | Promise<Child>} preview
 * @property {() => Command | undefined | Promise<Command>} command Undefined if there is nothing to save.
 */

/** @param {Table} table @param {Editing} editing @returns {Promise<Action | undefined>} */
export async function openEditor(table, { title, verb, content, preview, command }) {
  // The editor waits for the catalogue, and meanwhile its button can be pressed again.
  if (document.querySelector(".editor")) return undefined;
  const outlook = h("div", {
    class: "outlook",
    role: "status",
    tabindex: 0,
    "aria-label": "What it comes to",
  });
  const [audience, audienceRow] = audienceField(table.rolling.visibility);
  const update = afterTyping(async () => {
    if (!outlook.isConnected) return;
    patch(
      outlook,
      await Promise.resolve()
        .then(preview)
        .catch((error) => caution(explained(error))),
    );
  });
  update();
  return dialog(title, (close) => {
    const save = async () => {
      const written = await command();
      const action = written && (await send(table, { ...written, visibility: audience.value }));
      if (action || !written) close(action);
    };
    const element = form([content, table.rolling.isSecret && audienceRow], verb, save, outlook);
    element.classList.add("editor");
    element.addEventListener("input", update);
    element.addEventListener("click", ignoreSecondClick, true);
    element.addEventListener("invalid", unfold, true);
    return element;
  });
}

/** A click moves the rows, or closes a list over them, so a double click would press something else too.
 * @param {MouseEvent} event */
function ignoreSecondClick(event) {
  if (event.detail > 1 && event.target instanceof HTMLButtonElement) event.stopPropagation();
}

/** The browser cannot point at a field that is folded away. @param {Event} event */
function unfold({ currentTarget, target }) {
  for (const fold of /** @type {Element} */ (currentTarget).querySelectorAll("details")) {
    fold.open ||= fold.contains(/** @type {Node} */ (target));
  }
}
