/** A game as the service describes it: its commands, their schemas and its catalogue. */

export class Game {
  name = "";
  title = "";
  hasTurns = false;
  /** @type {Fields[]} */ commands = [];
  /** @type {string[]} */ stats = [];
  /** @type {Record<string, Fields[]>} */ catalogue = {};
  /** @type {Record<string, Schema>} */ definitions = {};

  /** It is empty until it has `loaded`. @param {Session} session @param {Promise<string>} system */
  constructor({ service }, system) {
    this.loaded = system.then(async (name) => {
      const { title, commands, stats, has_turns, catalogue, $defs } = await service.request(
        "GET",
        `v1/systems/${name}`,
      );
      Object.assign(this, {
        name,
        title,
        commands,
        stats,
        hasTurns: has_turns,
        catalogue,
        definitions: $defs,
      });
    });
  }

  /** By its type, with or without the game's prefix. @param {string} name */
  command(name) {
    return this.commands.find(({ type }) => type === name || type === `${this.name}.${name}`);
  }

  /** @param {string} name */
  schemaOf(name) {
    return this.plain(this.command(name)?.schema ?? {});
  }

  /** A schema with its reference followed, and null taken out of its choices. @param {Schema} schema @returns {Schema} */
  plain({ $ref, oneOf, anyOf = oneOf, ...own }) {
    if ($ref) return { ...this.definitions[$ref.split("/").at(-1)], description: undefined, ...own };
    if (!anyOf) return own;
    const kinds = /** @type {Schema[]} */ (anyOf).filter(({ type }) => type !== "null");
    const choices = kinds.map((kind) => this.plain(kind));
    const nullable = kinds.length < anyOf.length;
    return choices.length > 1 ? { choices, nullable, ...own } : { ...choices[0], nullable, ...own };
  }

  /** A field's hint for forms, wherever it stands: on the field, on one of its choices, or on a list's items.
   * @param {Schema} field @param {Hint} name @returns {any} */
  hint(field, name) {
    const { [name]: own, choices = [], items } = this.plain(field);
    const inner = /** @type {Schema[]} */ (items ? [items] : choices);
    return own ?? inner.map((part) => this.hint(part, name)).find(Boolean);
  }

  /** The names of an object's fields that carry a hint. @param {Schema} schema @param {Hint} name */
  fieldsWith({ properties }, name) {
    return Object.keys(properties).filter((field) => this.hint(properties[field], name));
  }
}
