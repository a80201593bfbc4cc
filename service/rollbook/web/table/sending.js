/** Sending a move: with the table's own dice if they are in use, and past the rules if the GM insists. */

import { confirmed, dialog, toast } from "../shared/dialogs.js";
import { die } from "../shared/dice.js";
import { button, h, labelled } from "../shared/dom.js";
import { form } from "../shared/submitting.js";

/** The action, or undefined if the sender thought better of it. Unless the command says who sees it, the dice
 * box does. @param {Table} table @param {Command} command @returns {Promise<Action | undefined>} */
export async function send(table, { visibility = table.rolling.visibility, ...command }) {
  const action = await attempt(table, { ...command, visibility });
  if (action && visibility === "gm" && !action.visibility) toast("Sent. Only the GM sees what came of it.");
  return action;
}

/** @param {Table} table @param {Command} command @returns {Promise<Action | undefined>} */
async function attempt(table, command) {
  const physical = table.rolling.physical && mayEnterFaces(table);
  try {
    return await table.act(physical ? { faces: [], ...command } : command);
  } catch (error) {
    const { code, message, body } = /** @type {Fields} */ (error);
    if (code === "face_needed") return askForFaces(table, command, body.die);
    if (!table.isGm || !body?.overrulable || command.overrule) throw error;
    const insists = await confirmed("The rules forbid this", h("p", {}, message), "Overrule");
    return insists ? attempt(table, { ...command, overrule: true }) : undefined;
  }
}

/** @param {Table} table */
export function mayEnterFaces({ isGm, state }) {
  return isGm || Boolean(state.house_rules.player_faces);
}

/**
 * The service names each die that it lacks, and writes nothing until it has them all.
 * @param {Table} table @param {Command} command @param {Fields} first @returns {Promise<Action | undefined>}
 */
function askForFaces(table, command, first) {
  return dialog("Your dice", (close) => {
    /** @type {number[]} */
    let faces = command.faces ?? [];
    const [thrown, wanted] = [h("div", { class: "row" }), h("p", { class: "wanted", role: "status" })];
    const input = h("input", { autocomplete: "off", inputmode: "numeric" });

    /** @param {Fields} next */
    const ask = ({ sides, purpose, roller }) => {
      thrown.replaceChildren(...faces.map((face) => die(face, 6)), die("?", sides));
      wanted.textContent = `${roller ? `${roller}: roll` : "Roll"} a d${sides} for ${purpose}`;
      input.value = "";
      // A phone's number pad has no minus sign, which a Fudge die needs.
      input.inputMode = sides === "F" ? "text" : "numeric";
      input.focus();
    };
    /** @param {number[]} tried */
    const offer = async (tried) => {
      try {
        close(await table.act({ ...command, faces: tried }));
      } catch (error) {
        const { code, body } = /** @type {Fields} */ (error);
        if (code !== "face_needed") throw error;
        faces = tried;
        ask(body.die);
      }
    };

    ask(first);
    const field = labelled("Face", input, "Or several, in order, with spaces between them.");
    const back = button("Take back the last die", () => offer(faces.slice(0, -1)), { class: "quiet" });
    const entry = form([thrown, wanted, field], "Enter", async () =>
      offer([...faces, ...facesIn(input.value)]),
    );
    return [entry, back];
  });
}

/** @param {string} typed */
export function facesIn(typed) {
  const words = typed.split(/[\s,]+/).filter(Boolean);
  if (!words.length || !words.every((word) => /^[-+]?\d+$/.test(word))) {
    throw new Error("Type the number that the die shows.");
  }
  return words.map(Number);
}
