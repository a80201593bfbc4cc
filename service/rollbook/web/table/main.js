/** The table: it takes a seat, follows the feed, and hands each state to the parts of the page. */

import { toastFailures } from "../shared/dialogs.js";
import { open, shut } from "../shared/seat.js";
import { mountDiceBox } from "./dicebox.js";
import { mountEncounter } from "./encounter.js";
import { Game } from "./game.js";
import { mountGlance } from "./glance.js";
import { mountLog } from "./log.js";
import { mountNews } from "./news.js";
import { mountRestored } from "./restored.js";
import { mountRoster } from "./roster.js";
import { mountSheet } from "./sheet.js";
import { mountStage } from "./stage.js";
import { Table } from "./table.js";
import { mountToolbar } from "./toolbar.js";
import { reloadIfOutdated } from "./upgrades.js";

const PARTS = [
  mountToolbar,
  mountGlance,
  mountRoster,
  mountEncounter,
  mountStage,
  mountSheet,
  mountDiceBox,
  mountNews,
  mountRestored,
];

/** @type {(table: Table) => void} */
let setTable;
/** @type {Promise<Table>} */
const ready = new Promise((resolve) => (setTable = resolve));

toastFailures();
open(
  "table",
  async (seat, { game, state }) => {
    const table = new Table(seat, game, await state);
    // On a slow link each round trip counts, so nothing waits for a reply that it does not need.
    mountLog(table);
    if (table.played) table.about(table.actor, "options");
    await game.loaded;
    for (const mount of PARTS) mount(table);
    setTable(table);
  },
  ({ session, system }) => ({ game: new Game(session, system), state: follow(session) }),
);

reloadIfOutdated();

/** Whatever the feed brings before the page is ready waits for it, in order.
 * @param {Session} session @returns {Promise<State>} The first state. */
function follow(session) {
  return new Promise((opened) => {
    session.watch({
      state: session.state(),
      onState(state, reset) {
        opened(state);
        if (reset) ready.then((table) => table.advance(state));
      },
      onAction: (action, state) => ready.then((table) => table.advance(state, action)),
      onStatus: (live) => ready.then((table) => table.setLive(live)),
      onEnd: (_, reason) => shut(reason),
    });
  });
}
