/** A JSON Schema as a list of fields. Each type within it is drawn only when it is opened. */

import { h } from "../shared/dom.js";
import { inline } from "./prose.js";
import { resolved } from "./topics.js";

const LIMITS = {
  minimum: "at least #",
  maximum: "at most #",
  maxLength: "up to # characters",
  maxItems: "up to # items",
  maxProperties: "up to # entries",
  format: "#",
};

/** An object's fields, or else the types that it is made of. @param {Fields} contract @param {Fields} schema @returns {Child} */
export function shape(contract, schema) {
  const { properties, required = [], ...rest } = resolved(contract, schema);
  if (!properties) return [h("p", { class: "muted" }, typeName(rest)), parts(contract, rest)];
  const names = Object.keys(properties);
  const ordered = [true, false].flatMap((is) => names.filter((name) => required.includes(name) === is));
  return fields(
    contract,
    ordered.map((name) => ({ name, required: required.includes(name), schema: properties[name] })),
  );
}

/** @param {Fields} contract @param {Fields[]} list Each is as OpenAPI gives a parameter. */
export function fields(contract, list) {
  const rows = list.map(({ name, required, schema, description }) => {
    /** @type {Fields[]} */
    const forms = [schema, ...choices(schema)];
    const about = description ?? forms.find((form) => form.description)?.description;
    return [
      h("dt", {}, h("code", {}, name), required && h("small", {}, "required")),
      h(
        "dd",
        {},
        h(
          "small",
          {},
          typeName(schema),
          "default" in schema && `, by default ${JSON.stringify(schema.default)}`,
        ),
        about && h("p", {}, inline(about)),
        parts(contract, schema),
      ),
    ];
  });
  return h("dl", { class: "fields" }, rows);
}

/** @param {Child} summary @param {() => Child} draw Called when it is first opened. */
export function disclosure(summary, draw) {
  const details = h("details", {}, h("summary", {}, summary));
  details.addEventListener("toggle", () => details.append(h("div", { class: "stack" }, draw())), {
    once: true,
  });
  return details;
}

/** @param {Fields} contract @param {Fields} schema */
function parts(contract, schema) {
  return [...new Set(references(schema))].map(($ref) =>
    disclosure(typeName({ $ref }), () => {
      const { description } = resolved(contract, { $ref });
      return [description && h("p", {}, inline(description)), shape(contract, { $ref })];
    }),
  );
}

/** @param {Fields} schema @returns {string[]} */
function references(schema) {
  if (schema.$ref) return [schema.$ref];
  const within = [
    ...choices(schema),
    ...(schema.prefixItems ?? []),
    schema.items,
    schema.additionalProperties,
  ];
  return within.filter(Boolean).flatMap(references);
}

/** @param {Fields} schema @returns {Fields[]} */
function choices({ anyOf, oneOf }) {
  return anyOf ?? oneOf ?? [];
}

/** A type in words, with its limits. @param {Fields} schema @returns {string} */
function typeName(schema) {
  const { $ref, type = "anything", items, prefixItems, additionalProperties: values } = schema;
  if ($ref) return $ref.split("/").at(-1);
  /** @type {unknown[] | false} */
  const fixed = schema.enum ?? ("const" in schema && [schema.const]);
  if (fixed) return fixed.map((value) => JSON.stringify(value)).join(" or ");
  if (choices(schema).length) return choices(schema).map(typeName).join(" or ");

  const limits = Object.entries(LIMITS)
    .filter(([limit]) => limit in schema)
    .map(([limit, words]) => words.replace("#", schema[limit].toLocaleString("en")));
  const said = limits.length ? ` (${limits.join(", ")})` : "";
  if (prefixItems) return `[${prefixItems.map(typeName).join(", ")}]`;
  if (items) return `list${said} of ${typeName(items)}`;
  return values ? `map${said} to ${typeName(values)}` : `${type}${said}`;
}
