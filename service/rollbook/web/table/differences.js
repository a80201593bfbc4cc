/** How a character has changed between two moments, in a few words each. */

/** @param {Character | null | undefined} before @param {Character | null | undefined} after @returns {string[]} */
export function differences(before, after) {
  if (!before || !after) return before ? ["leaves"] : after ? ["joins"] : [];
  const [old, now] = [numbersOf(before), numbersOf(after)];
  const moved = Object.keys(now).filter(
    (name) => now[name] !== old[name] && ![now[name], old[name]].includes(undefined),
  );
  const [had, has] = [marksOf(before), marksOf(after)];
  return [
    ...moved.map((name) => `${name} ${old[name]} → ${now[name]}`),
    ...(before.health === after.health ? [] : [`now ${after.health}`]),
    ...(after.caption && before.caption !== undefined && before.caption !== after.caption
      ? [`now ${after.caption}`]
      : []),
    ...has.filter((mark) => !had.includes(mark)).map((mark) => `gains ${mark}`),
    ...had.filter((mark) => !has.includes(mark)).map((mark) => `loses ${mark}`),
  ];
}

/** @param {Character} character @returns {Fields} */
function numbersOf({ bars = [], xp }) {
  return { ...Object.fromEntries(bars.map(({ name, value }) => [name, value])), XP: xp };
}

/** @param {Character} character */
function marksOf({ conditions, health }) {
  return conditions.filter((condition) => condition !== health);
}
