/** What there is to look up in the OpenAPI document: each route, command and event, by its name. */

/**
 * @typedef {{method: string, path: string} & Fields} Route An OpenAPI operation.
 *
 * @typedef {object} Topic
 * @property {string} key Its part of the page's address.
 * @property {"route" | "command" | "event"} kind
 * @property {string} name
 * @property {string} group
 * @property {string} about
 * @property {Route} [route] A route's own, or the one that a command is sent to.
 * @property {Fields} [schema] That of a command or an event.
 */

/** What a `$ref` leads to, with whatever stands beside it. @param {Fields} contract @param {Fields} node @returns {Fields} */
export function resolved(contract, { $ref, ...own }) {
  if (!$ref) return own;
  const [, , section, name] = $ref.split("/");
  return { ...contract.components[section][name], ...own };
}

/** @param {Fields} contract @returns {Route[]} */
export function routesOf({ paths }) {
  return Object.entries(paths).flatMap(([path, operations]) =>
    Object.entries(operations).map(([method, all]) => ({ ...all, path, method: method.toUpperCase() })),
  );
}

/** @param {Fields} contract @param {Fields[]} games In the order of the contract's unions. @returns {Topic[]} */
export function topicsOf(contract, games) {
  const routes = routesOf(contract);
  /** @type {Topic[]} */
  const ofRoutes = /** @type {Fields[]} */ (contract.tags).flatMap(({ name: group }) =>
    routes
      .filter(({ tags }) => tags.includes(group))
      .map((route) => ({
        key: route.operationId,
        kind: "route",
        name: `${route.method} ${route.path.replace("/v1/sessions/{session}/", "…/")}`,
        group,
        about: route.description,
        route,
      })),
  );
  const route = routes.find(({ operationId }) => operationId === "post_action");
  const commands = members(contract, games, "command").map((topic) => ({ ...topic, route }));
  return [...ofRoutes, ...commands, ...members(contract, games, "event")];
}

/** The commands or the events: first those that every game has, and then each game's own.
 * @param {Fields} contract @param {Fields[]} games @param {"command" | "event"} kind @returns {Topic[]} */
function members(contract, games, kind) {
  const union = kind === "command" ? "Command" : "Event";
  /** @type {Record<string, string>[]} */
  const mappings = contract.components.schemas[union].anyOf.map(
    (/** @type {Fields} */ form) => resolved(contract, form).discriminator.mapping,
  );
  /** @param {[string, string]} member */
  const isShared = ([name, $ref]) => mappings.every((mapping) => mapping[name] === $ref);
  /** @param {[string, string][]} entries @param {Fields} [game] @returns {Topic[]} */
  const topics = (entries, game) =>
    entries.sort().map(([name, $ref]) => {
      const schema = resolved(contract, { $ref });
      const owner = game && !name.startsWith(`${game.name}.`) ? `${game.name}/` : "";
      const key = `${kind === "event" ? "event/" : ""}${owner}${name}`;
      const group = `${union}s of ${game?.title ?? "every game"}`;
      return { key, kind, name, group, about: schema.description ?? "", schema };
    });
  const own = games.flatMap((game, index) =>
    topics(
      Object.entries(mappings[index]).filter((member) => !isShared(member)),
      game,
    ),
  );
  return [...topics(Object.entries(mappings[0]).filter(isShared)), ...own];
}

/** Those that have every word: whole names first, and those that only mention it last.
 * @param {Topic[]} topics @param {string} phrase */
export function findTopics(topics, phrase) {
  const words = wordsOf(phrase);
  if (!words.length) return topics;
  /** @param {string} text */
  const has = (text) => words.every((word) => text.toLowerCase().includes(word));
  /** @param {Topic} topic */
  const remoteness = ({ key, name, group, about, route, kind }) => {
    const names = [name, name.slice(name.indexOf(".") + 1), key];
    const place = [
      names.some((each) => String(wordsOf(each)) === String(words)),
      has(`${names.join(" ")} ${kind === "route" ? route?.path : ""}`),
      has(`${name} ${group} ${about}`),
    ].indexOf(true);
    // An event often has the name of its command.
    return place < 0 ? place : place + (kind === "event" ? 1.5 : 0);
  };
  const ranked = topics.map((topic) => ({ topic, far: remoteness(topic) })).filter(({ far }) => far >= 0);
  return ranked.sort((a, b) => a.far - b.far).map(({ topic }) => topic);
}

/** @param {string} text */
function wordsOf(text) {
  return text
    .toLowerCase()
    .split(/[\s._/…]+/)
    .filter(Boolean);
}
