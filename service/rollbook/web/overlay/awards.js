/** Notices of experience, and of milestones such as a new level. */

import { byId, h, patch } from "../shared/dom.js";
import { nameTag } from "../shared/names.js";
import { nameOf, signed } from "../shared/words.js";
import { countdown, fit, more } from "./fitting.js";

const MOST = { notices: 4, names: 3 };

/** @param {Action} action */
function gainsIn({ events }) {
  return events.filter(({ type }) => type === "xp_awarded");
}

/** @param {Action} action */
function milestonesIn({ outcomes }) {
  return outcomes.flatMap(({ character, milestones = [] }) =>
    milestones.map((words) => ({ character, words })),
  );
}

/** @param {Action} action */
export function hasAwards(action) {
  return gainsIn(action).length > 0 || milestonesIn(action).length > 0;
}

/** Each milestone has a notice of its own, and equal awards share one. @param {Moment | undefined} moment */
export function drawAwards(moment) {
  if (!moment) return patch(byId("xp"));
  const { action, state } = moment;
  const gains = gainsIn(action);
  /** @param {string} kind @param {string} headline @param {(string | null)[]} ids @param {string} [reason] */
  const notice = (kind, headline, ids, reason) => {
    const names = ids.length > MOST.names ? [`${ids.length} characters`] : ids.map((id) => nameOf(state, id));
    return h(
      "p",
      { class: kind, "data-key": `${action.seq} ${headline} ${ids}` },
      h("b", {}, headline),
      names.map((name, index) =>
        h("span", { class: "party" }, nameTag(name), index < names.length - 1 && ","),
      ),
      reason && h("small", {}, reason),
    );
  };
  const notices = () => [
    ...[...new Set(gains.map(({ amount }) => amount))].map((amount) => {
      const alike = gains.filter((gain) => gain.amount === amount);
      const ids = alike.map(({ character }) => character);
      return notice("award", `${signed(amount)} XP`, ids, alike[0].reason);
    }),
    ...milestonesIn(action).map(({ character, words }) => notice("award milestone", words, [character])),
  ];
  fit(
    byId("xp"),
    countdown(MOST.notices, 1).map((count) => () => {
      const all = notices();
      return [all.slice(0, count), more(all.length - count)];
    }),
  );
}
