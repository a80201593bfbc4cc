/** The sessions that this browser has a seat at, and for the admin all the others. */

import { confirmed } from "../shared/dialogs.js";
import { button, byId, h, patch } from "../shared/dom.js";
import { linkTo } from "../shared/links.js";
import { keep, recall } from "../shared/memory.js";

export class Sessions {
  #titles;
  /** @type {import("../client.js").Rollbook | undefined} */ #admin;
  /** @type {Fields[]} */ #listed = [];
  /** @type {string | null} */ #next = null;

  /** @param {{name: string, title: string}[]} systems */
  constructor(systems) {
    this.#titles = new Map(systems.map(({ name, title }) => [name, title]));
    this.#draw();
  }

  /** The next page of the service's list. @param {import("../client.js").Rollbook} admin */
  async listAll(admin) {
    const { sessions, next } = await admin.request("GET", "v1/sessions", { query: { after: this.#next } });
    this.#admin = admin;
    this.#listed.push(...sessions);
    this.#next = next;
    this.#draw();
  }

  #draw() {
    const [seats, admin] = [recall("sessions") ?? {}, this.#admin];
    const rows = [
      ...Object.entries(seats)
        .reverse()
        .map(([id, seat]) => this.#seated({ id, ...seat })),
      ...this.#listed.filter(({ id }) => !(id in seats)).map((session) => this.#unseated(session)),
    ];
    const more = admin && this.#next && button("More", () => this.listAll(admin));
    patch(byId("sessions"), h("h2", {}, "Sessions"), h("ul", {}, rows), more);
    byId("sessions").hidden = rows.length === 0;
  }

  /** @param {Fields} seat */
  #seated({ id, name, system, role }) {
    const forget = async () => {
      const question = h(
        "p",
        {},
        `This browser gives up its seat at ${name}. The session stays, and so do its links.`,
      );
      if (!(await confirmed("Forget this seat?", question, "Forget"))) return;
      const { [id]: _, ...others } = recall("sessions");
      keep("sessions", others);
      keep(`token ${id}`, null, "sessionStorage");
      this.#draw();
    };
    return this.#row({ id, name, system }, role === "gm" ? "GM" : role, [
      button("Forget", forget, { class: "quiet", "aria-label": `Forget ${name}` }),
      h("a", { class: "button", href: linkTo("table", {}, id), "aria-label": `Open ${name}` }, "Open"),
    ]);
  }

  /** @param {Fields} session */
  #unseated(session) {
    const takeOver = async () => {
      const body = { role: "gm", name: "GM" };
      const made = await this.#admin?.session(session.id).request("POST", "/tokens", { body });
      location.assign(linkTo("table", { token: made.token }, session.id));
    };
    const opener = button("Open as GM", takeOver, { "aria-label": `Open as GM: ${session.name}` });
    return this.#row(session, `${session.seq.toLocaleString("en")} actions`, opener);
  }

  /** @param {Fields} session @param {string} note @param {Child} buttons */
  #row({ id, name, system }, note, buttons) {
    const about = [
      h("span", { class: "name" }, name),
      h("small", {}, `${this.#titles.get(system)} · ${note}`),
    ];
    return h("li", { class: "row", "data-key": id }, h("span", { class: "grow" }, about), buttons);
  }
}
