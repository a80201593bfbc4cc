/** A game as the service describes it: its commands, their schemas and its catalogue. */

export class Game {
  /** @param {Fields} description */
  constructor({ name, title, commands, stats, catalogue, $defs }) {
    /** @type {string} */ this.name = name;
    /** @type {string} */ this.title = title;
    /** @type {Fields[]} */ this.commands = commands;
    /** @type {string[]} */ this.stats = stats;
    /** @type {Record<string, Fields[]>} */ this.catalogue = catalogue;
    /** @type {Record<string, Schema>} */ this.definitions = $defs;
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

  /** Whether a schema is that of a character's id. @param {Schema} schema */
  isId({ pattern }) {
    return pattern === this.schemaOf("remove_character").properties.character.pattern;
  }
}
