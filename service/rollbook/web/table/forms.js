/** A form for any command, made from its schema, that says what the command would do as it is filled in. */

import { dialog } from "../shared/dialogs.js";
import { h, patch } from "../shared/dom.js";
import { form } from "../shared/submitting.js";
import { titleOf } from "../shared/words.js";
import { fields } from "./controls.js";
import { forecast } from "./odds.js";
import { afterTyping } from "./pacing.js";
import { audienceField } from "./rolling.js";
import { send } from "./sending.js";

/** What any move may carry, besides its `visibility`. */
const ENVELOPE = ["faces", "overrule", "ref"];

/**
 * @typedef {object} Settings
 * @property {string} [title]
 * @property {string} [verb] What the button says.
 * @property {Schema} [schema] In place of the command's own.
 * @property {string[]} [inSight] The fields that are not folded away.
 * @property {Child} [intro] Shown over the fields, in place of the command's description.
 * @property {(given: Fields, first: Fields) => Fields | undefined} [complete] The command's fields, from what the
 *   form now holds and what it began with; undefined while there is nothing to preview.
 * @property {(command: Command) => Promise<Child>} [preview]
 * @property {(command: Command) => Promise<Action | undefined>} [submit]
 */

/** @param {Table} table @param {string} name @param {Fields} [value] @param {Settings} [settings]
 * @returns {Promise<Action | undefined>} */
export function commandForm(table, name, value = {}, settings = {}) {
  const { type, description } = /** @type {Fields} */ (table.game.command(name));
  const {
    title = titleOf(type),
    verb = title,
    schema = table.game.schemaOf(type),
    inSight = ownFields(schema),
    intro = h("p", { class: "muted" }, summaryOf(description)),
    complete = (given) => ({ ...cleared(value), ...given }),
    preview = (command) => forecast(table, command),
    submit = (command) => send(table, command),
  } = settings;
  const { element, read } = fields(envelopeLast(schema), { table, label: title, value }, inSight);
  const first = read();
  const [audience, audienceRow] = audienceField(value.visibility ?? table.rolling.visibility);
  /** @type {string[]} */
  const required = schema.required.filter((/** @type {string} */ field) => field !== "type");
  const blanks = Object.fromEntries(
    required.map((field) => [field, emptied(table.game.plain(schema.properties[field]))]),
  );
  /** @returns {Command | undefined} */
  const written = () => {
    const given = complete(read(), first);
    return given && { ...blanks, ...given, type, visibility: audience.value };
  };

  const outlook = h("div", { class: "outlook", role: "status" });
  const update = afterTyping(async () => {
    const command = outlook.isConnected && written();
    const ready = command && required.every((field) => command[field] !== undefined);
    patch(outlook, ready && (await preview(command)));
  });
  update();

  return dialog(title, (close) => {
    const finish = async () => {
      const command = written();
      if (!command) return close();
      const action = await submit(command);
      if (action) close(action);
    };
    const content = form([intro, element], verb, finish, [outlook, audienceRow]);
    content.oninput = update;
    return content;
  });
}

/** @param {string} description */
export function summaryOf(description) {
  return description.split("\n\n")[0].replaceAll("`", "").replaceAll("\n", " ");
}

/** Those that are required come first. @param {Schema} schema */
export function ownFields({ properties, required }) {
  return [...new Set([...required, ...Object.keys(properties)])].filter(
    (name) => !["visibility", ...ENVELOPE].includes(name),
  );
}

/** @param {Schema} schema */
function envelopeLast({ properties: { visibility, ...properties }, ...schema }) {
  const entries = Object.entries(properties).sort(([a], [b]) => ENVELOPE.indexOf(a) - ENVELOPE.indexOf(b));
  return { ...schema, properties: Object.fromEntries(entries) };
}

/** A null or an empty list looks like a blank field, and must outlast an amendment. @param {Fields} value */
function cleared(value) {
  return Object.fromEntries(Object.entries(value).filter(([, each]) => each === null || each?.length === 0));
}

/** What a field that is left blank stands for, if it has to be sent. @param {Schema} schema */
function emptied(schema) {
  /** @type {Schema[]} */
  const kinds = schema.choices ?? [schema];
  if (schema.nullable) return null;
  return kinds.some(({ type, minItems }) => type === "array" && !minItems) ? [] : undefined;
}

/**
 * For a form that begins with things as they stand: only what was changed, with the fields in `kept`.
 * @param {Table} table @param {string} name @param {Fields} [kept] @returns {Settings["complete"]}
 */
export function changesOnly({ game }, name, kept = {}) {
  const { properties } = game.schemaOf(name);
  return (given, first) => {
    const changed = Object.keys(properties).filter(
      (field) => JSON.stringify(given[field]) !== JSON.stringify(first[field]),
    );
    if (!changed.length) return undefined;
    /** @param {string} field */
    const sent = (field) => {
      const schema = game.plain(properties[field]);
      // The service merges a map, so a row that was removed has to be named.
      const dropsKeys = schema.additionalProperties && game.plain(schema.additionalProperties).nullable;
      if (!dropsKeys) return given[field] ?? emptied(schema);
      return {
        ...Object.fromEntries(Object.keys(first[field] ?? {}).map((key) => [key, null])),
        ...given[field],
      };
    };
    return { ...kept, ...Object.fromEntries(changed.map((field) => [field, sent(field)])) };
  };
}
