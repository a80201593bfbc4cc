/** The sessions that this browser has a seat at, and for the admin all the others, erased ones included. */

import { confirmed, toast } from "../shared/dialogs.js";
import { button, byId, h, patch } from "../shared/dom.js";
import { linkTo, serviceFor } from "../shared/links.js";
import { changeSeat, keepTabClaims, recall } from "../shared/memory.js";
import { sourceLine, sourceTag, taggedName } from "../shared/sources.js";

/** @typedef {import("../client.js").Rollbook} Service */

/** One of the admin's lists, as far as it has been read. */
class Listing {
  /** @type {Fields[]} */ sessions = [];
  /** @type {string | null} */ next = null;

  /** @param {boolean} erased */
  constructor(erased) {
    this.erased = String(erased);
  }

  /** @param {Service} admin */
  async readOn(admin) {
    const query = { after: this.next, erased: this.erased };
    const { sessions, next } = await admin.request("GET", "v1/sessions", { query });
    this.sessions.push(...sessions.filter((/** @type {Fields} */ { id }) => !this.has(id)));
    this.next = next;
  }

  /** @param {string} id */
  has(id) {
    return this.sessions.some((session) => session.id === id);
  }

  /** @param {string} id */
  drop(id) {
    this.sessions = this.sessions.filter((session) => session.id !== id);
  }
}

export class Sessions {
  #titles;
  /** @type {Service | undefined} */ #admin;
  #open = new Listing(false);
  #erased = new Listing(true);

  /** @param {{name: string, title: string}[]} systems */
  constructor(systems) {
    this.#titles = new Map(systems.map(({ name, title }) => [name, title]));
    this.#draw();
  }

  /** @param {Service} admin */
  async listAll(admin) {
    await this.#open.readOn(admin);
    await this.#erased.readOn(admin);
    this.#admin = admin;
    this.#draw();
  }

  #draw() {
    // The admin is offered a new seat in place of one whose token has been refused.
    const seats = Object.entries(recall("sessions") ?? {})
      .reverse()
      .map(([id, seat]) => ({ id, ...seat, ...this.#find(id) }))
      .filter(({ id, refused }) => !this.#erased.has(id) && !(refused && this.#open.has(id)));
    const others = this.#open.sessions.filter(({ id }) => !seats.some((seat) => seat.id === id));
    const rows = [...seats.map((seat) => this.#seated(seat)), ...others.map((each) => this.#unseated(each))];
    this.#drawList("sessions", "Sessions", rows, this.#open);
    const erased = this.#erased.sessions.map((each) => this.#kept(each));
    this.#drawList("erased", "Erased", erased, this.#erased);
  }

  /** @param {string} id @param {string} title @param {HTMLElement[]} rows @param {Listing} listing */
  #drawList(id, title, rows, listing) {
    const admin = this.#admin;
    const more =
      admin && listing.next && button("More", () => listing.readOn(admin).then(() => this.#draw()));
    patch(byId(id), h("h2", {}, title), h("ul", {}, rows), more);
    byId(id).hidden = rows.length === 0;
  }

  /** @param {Fields} seat */
  #seated(seat) {
    const { id, role, token, refused } = seat;
    const name = taggedName(seat);
    const forget = async () => {
      const question = `This browser gives up its seat at ${name}. The session stays, and so do its links.`;
      if (!(await confirmed("Forget this seat?", h("p", {}, question), "Forget"))) return;
      changeSeat(id, null);
      keepTabClaims(id, []);
      this.#draw();
    };
    const eraser = this.#admin ?? (role === "gm" && !refused && serviceFor(token));
    return this.#row(seat, refused ? "closed to this seat" : role === "gm" ? "GM" : role, [
      eraser && this.#eraseButton(seat, eraser),
      button("Forget", forget, { class: "quiet", "aria-label": `Forget ${name}` }),
      h("a", { class: "button", href: linkTo("table", {}, id), "aria-label": `Open ${name}` }, "Open"),
    ]);
  }

  /** @param {Fields} session */
  #unseated(session) {
    const admin = /** @type {Service} */ (this.#admin);
    const takeOver = async () => {
      const made = await admin
        .session(session.id)
        .request("POST", "/tokens", { body: { role: "gm", name: "GM" } });
      location.assign(linkTo("table", { token: made.token }, session.id));
    };
    const length = session.seq === 1 ? "1 action" : `${session.seq.toLocaleString("en")} actions`;
    return this.#row(session, length, [
      this.#eraseButton(session, admin),
      button("Open as GM", takeOver, { "aria-label": `Open as GM: ${taggedName(session)}` }),
    ]);
  }

  /** @param {Fields} session @param {Service} service */
  #eraseButton(session, service) {
    const [id, name] = [session.id, taggedName(session)];
    const erase = async () => {
      const question = `${name} closes at once, for everyone. For 30 days the admin can bring it back here.`;
      if (!(await confirmed("Erase this session?", h("p", {}, question), "Erase"))) return;
      const erased = await service.session(id).request("PATCH", "", { body: { erased: true } });
      changeSeat(id, { refused: true });
      this.#open.drop(id);
      if (this.#admin) this.#erased.sessions.push(erased);
      this.#draw();
      toast(`${name} is erased.`);
    };
    return button("Erase", erase, { class: "quiet", "aria-label": `Erase ${name}` });
  }

  /** @param {Fields} erased */
  #kept(erased) {
    const { id, kept_until } = erased;
    const name = taggedName(erased);
    const session = /** @type {Service} */ (this.#admin).session(id);
    const bringBack = async () => {
      this.#open.sessions.push(await session.request("PATCH", "", { body: { erased: false } }));
      changeSeat(id, { refused: false });
      this.#erased.drop(id);
      this.#draw();
    };
    const purge = async () => {
      const question = `${name} and its whole log are deleted. Only a backup could bring them back.`;
      if (!(await confirmed("Erase it forever?", h("p", {}, question), "Erase forever"))) return;
      await session.request("DELETE", "", { query: { forever: "true" } });
      changeSeat(id, null);
      this.#erased.drop(id);
      this.#draw();
    };
    const day = new Date(kept_until).toLocaleDateString("en-GB", { dateStyle: "long" });
    return this.#row(erased, `kept until ${day}`, [
      button("Erase forever", purge, { class: "quiet", "aria-label": `Erase forever: ${name}` }),
      button("Bring back", bringBack, { "aria-label": `Bring back ${name}` }),
    ]);
  }

  /** A session that this browser has a seat at, or that the admin has listed. @param {string} [id] */
  #find(id = "") {
    const listed = [...this.#open.sessions, ...this.#erased.sessions];
    return listed.find((session) => session.id === id) ?? recall("sessions")?.[id];
  }

  /** @param {Fields} session @param {string} note @param {Child} buttons */
  #row(session, note, buttons) {
    const { id, name, system, source } = session;
    const about = [
      h("span", { class: "name" }, source && [h("span", { class: "chip" }, sourceTag(session)), " "], name),
      h("small", {}, `${this.#titles.get(system) ?? `${system}, which is not installed`} · ${note}`),
      h("small", {}, sourceLine(session, this.#find(source?.session))),
    ];
    return h("li", { class: "row", "data-key": id }, h("span", { class: "grow" }, about), buttons);
  }
}
