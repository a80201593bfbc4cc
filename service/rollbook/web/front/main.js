/** The front page: the sessions that can be opened, and for the admin, making and importing one. */

import { toast, toastFailures } from "../shared/dialogs.js";
import { byId, h, labelled, select } from "../shared/dom.js";
import { linkTo, serviceFor, settings } from "../shared/links.js";
import { keep, recall } from "../shared/memory.js";
import { form } from "../shared/submitting.js";
import { Sessions } from "./sessions.js";

/** @typedef {import("../client.js").Rollbook} Service */

toastFailures();
const token = settings().get("token") ?? recall("admin", "sessionStorage");
history.replaceState(null, "", location.pathname);

/** @type {{systems: {name: string, title: string}[]}} */
const { systems } = await serviceFor().request("GET", "v1/systems");
const sessions = new Sessions(systems);
if (token) await unlock(token).catch((error) => [toast(error.message), askForToken()]);
else askForToken();

function askForToken() {
  const input = h("input", { type: "password", required: true, autocomplete: "off" });
  const hint = "It is in the file that “rollbook serve” names when it starts. Players need only their link.";
  show(
    "unlock",
    "Start a session",
    form(labelled("Admin token", input, hint), "Unlock", () => unlock(input.value.trim())),
  );
}

/** The admin's token lasts as long as the tab. @param {string} secret */
async function unlock(secret) {
  if (!/^[!-~]+$/.test(secret)) throw new Error("A token has only plain letters, digits and punctuation.");
  const admin = serviceFor(secret);
  await sessions.listAll(admin);
  keep("admin", secret, "sessionStorage");
  byId("unlock").hidden = true;
  show("create", "New session", creation(admin));
  show("import", "Import", importing(admin));
}

/** @param {Service} admin */
function creation(admin) {
  const name = h("input", { required: true, maxlength: 100, autocomplete: "off" });
  const game = select(systems.map((system) => [system.name, system.title]));
  const create = async () => enter(await admin.createSession({ name: name.value, system: game.value }));
  return form([labelled("Name", name), labelled("Game", game)], "Create", create);
}

/** @param {Service} admin */
function importing(admin) {
  const file = h("input", { type: "file", required: true });
  const name = h("input", { maxlength: 100, autocomplete: "off", placeholder: "The one in the file" });
  const upload = async () =>
    enter(await admin.importSession(/** @type {FileList} */ (file.files)[0], name.value || undefined));
  return form([labelled("Exported session", file), labelled("New name", name)], "Import", upload);
}

/** @param {import("../client.js").Founded} founded */
function enter({ id, gm_token }) {
  location.assign(linkTo("table", { token: gm_token }, id));
}

/** @param {string} id @param {string} title @param {HTMLElement} content */
function show(id, title, content) {
  byId(id).replaceChildren(h("h2", {}, title), content);
  byId(id).hidden = false;
}
