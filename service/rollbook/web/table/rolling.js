/** How this browser rolls at a session: with whose dice, and before whose eyes. It holds until it is changed. */

import { h, labelled, select } from "../shared/dom.js";
import { keep, recall } from "../shared/memory.js";

/** @type {Record<string, string>} */
export const AUDIENCES = { public: "Everyone", private: "GM and roller", gm: "GM only" };

/** The choice of who sees a command, and its row. @param {string} visibility @returns {[HTMLSelectElement, HTMLElement]} */
export function audienceField(visibility) {
  const choice = select(Object.entries(AUDIENCES), visibility);
  return [choice, h("div", { class: "inline audience" }, labelled("Seen by", choice))];
}

export class Rolling {
  physical = false;
  visibility = "public";
  #name;
  #onChange;

  /** @param {string} session @param {() => void} onChange */
  constructor(session, onChange) {
    this.#name = `rolling ${session}`;
    this.#onChange = onChange;
    Object.assign(this, recall(this.#name));
    // Another tab has changed it.
    addEventListener("storage", ({ key }) => {
      if (!key?.endsWith(this.#name)) return;
      Object.assign(this, recall(this.#name));
      onChange();
    });
  }

  get isSecret() {
    return this.visibility !== "public";
  }

  /** @param {{physical?: boolean, visibility?: string}} change */
  set(change) {
    const { physical, visibility } = Object.assign(this, change);
    keep(this.#name, { physical, visibility });
    this.#onChange();
  }
}
