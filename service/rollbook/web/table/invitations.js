/** The GM's links: a seat for each player, and overlays for the stream. */

import { confirmed, copyable, dialog } from "../shared/dialogs.js";
import { button, h, labelled, patch, select } from "../shared/dom.js";
import { linkTo } from "../shared/links.js";
import { form } from "../shared/submitting.js";
import { readTokens } from "../shared/tokens.js";
import { nameOf } from "../shared/words.js";
import { freeId } from "./builder.js";
import { charactersInput, group, tick } from "./inputs.js";

/** @type {Record<string, {label: string, role: string, page: "table" | "overlay"}>} */
const KINDS = {
  player: { label: "A player", role: "player", page: "table" },
  overlay: { label: "A stream overlay", role: "spectator", page: "overlay" },
  spectator: { label: "A spectator", role: "spectator", page: "table" },
  gm: { label: "A GM", role: "gm", page: "table" },
};
const WIDGETS = { party: "Party", foes: "Foes", order: "Turn order", rolls: "Rolls", xp: "XP" };

/** @param {Table} table */
export async function manageLinks(table) {
  const [made, list] = [h("div", { class: "stack", role: "status" }), h("ul", { class: "stack" })];
  /** @type {Fields[]} */
  let tokens = [];
  const refresh = async () => {
    tokens = await readTokens(table.session);
    patch(
      list,
      tokens.map((token) => tokenRow(table, token, refresh)),
    );
  };
  await refresh();

  const kind = select(Object.entries(KINDS).map(([key, { label }]) => [key, label]));
  const name = h("input", { required: true, maxlength: 100, autocomplete: "off" });
  const characters = charactersInput({ table, label: "Plays" });
  const [newcomer, newcomerRow] = tick("May make a new character", false);
  const widgets = Object.entries(WIDGETS).map(
    ([key, label]) => /** @type {const} */ ([key, ...tick(label, true)]),
  );
  const playing = h("div", { class: "stack" }, characters.element, newcomerRow);
  const showing = h(
    "div",
    { hidden: true },
    group(
      "Shows",
      h(
        "div",
        { class: "ticks" },
        widgets.map(([, , row]) => row),
      ),
    ),
  );
  kind.onchange = () => {
    playing.hidden = kind.value !== "player";
    showing.hidden = kind.value !== "overlay";
  };

  const make = async () => {
    const { role, page } = KINDS[kind.value];
    const promised = tokens.flatMap((token) => token.characters);
    const plays = [
      ...(characters.read() ?? []),
      ...(newcomer.checked ? [freeId(table, name.value, promised)] : []),
    ];
    const body = { role, name: name.value, characters: role === "player" ? plays : [] };
    const { token } = await table.session.request("POST", "/tokens", { body });
    const ticked = widgets.flatMap(([key, box]) => (box.checked ? key : []));
    const shown = page === "overlay" && (ticked.join(",") || "none");
    const warning = h("small", {}, "Copy it now: it is shown only once. Whoever has it takes this seat.");
    made.replaceChildren(
      copyable(`Link for ${name.value}`, linkTo(page, { token, widgets: shown })),
      warning,
    );
    await refresh();
  };

  await dialog("Links", () => [
    form(
      [h("div", { class: "fields" }, labelled("For", kind), labelled("Name", name)), playing, showing],
      "Make link",
      make,
    ),
    made,
    h("h3", { class: "eyebrow" }, "In use"),
    list,
  ]);
}

/** @param {Table} table @param {Fields} token @param {() => Promise<void>} refresh */
function tokenRow({ session, state, you }, { id, name, role, characters, confirmed: works }, refresh) {
  const revoke = async () => {
    const question = h("p", {}, `The link for ${name} stops working at once, and its pages close.`);
    if (!(await confirmed("Revoke this link?", question, "Revoke"))) return;
    await session.request("DELETE", `/tokens/${id}`);
    await refresh();
  };
  const seat = [
    role === "gm" ? "GM" : role,
    ...characters.map((/** @type {string} */ each) => nameOf(state, each)),
    ...(works ? [] : ["restored, not working yet"]),
  ];
  return h(
    "li",
    { class: "row", "data-key": id },
    h("span", { class: "grow prose" }, h("b", {}, name), " ", h("small", {}, seat.join(" · "))),
    id === you.id
      ? h("small", {}, "this one")
      : button("Revoke", revoke, { class: "small", "aria-label": `Revoke ${name}` }),
  );
}
