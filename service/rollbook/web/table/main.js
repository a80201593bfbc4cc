/** The table: it takes a seat, follows the feed, and hands each state to the parts of the page. */

import { toastFailures } from "../shared/dialogs.js";
import { byId } from "../shared/dom.js";
import { open, shut } from "../shared/seat.js";
import { mountDiceBox } from "./dicebox.js";
import { mountEncounter } from "./encounter.js";
import { Game } from "./game.js";
import { Log } from "./log.js";
import { mountNews } from "./news.js";
import { mountRestored } from "./restored.js";
import { mountRoster } from "./roster.js";
import { mountSheet } from "./sheet.js";
import { mountStage } from "./stage.js";
import { Table } from "./table.js";
import { mountToolbar } from "./toolbar.js";

const PARTS = [
  mountToolbar,
  mountRoster,
  mountEncounter,
  mountStage,
  mountSheet,
  mountDiceBox,
  mountNews,
  mountRestored,
];

toastFailures();
open("table", async (seat) => {
  const game = new Game(await seat.session.service.request("GET", `v1/systems/${seat.about.system}`));
  /** @type {Table} */
  let table;
  /** @type {Log} */
  let log;
  seat.session.watch({
    onState(state) {
      if (table) {
        table.advance(state);
        log.load();
      } else {
        table = new Table(seat, game, state);
        log = new Log(table);
        for (const mount of PARTS) mount(table);
      }
    },
    onAction(action, state) {
      table.advance(state);
      log.add(action);
    },
    onStatus(live) {
      byId("connection").textContent = live ? "Live" : "Reconnecting…";
      byId("connection").toggleAttribute("data-live", live);
      if (!live) return;
      // This also makes up for any request that an outage defeated.
      table.changed();
      log.load();
    },
    onEnd: (_, reason) => shut(reason),
  });
});
