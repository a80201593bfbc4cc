/** Building and updating the page. A string only ever becomes a text node or an attribute's value. */

const LISTENERS = /** @type {const} */ (["onclick", "onchange", "oninput", "onsubmit"]);

/**
 * An element. `onclick` and the like are listeners, and `style` maps CSS properties to values.
 * @template {keyof HTMLElementTagNameMap} K
 * @param {K} tag @param {Fields} [attributes] @param {Child[]} children
 */
export function h(tag, attributes = {}, ...children) {
  return furnish(document.createElement(tag), attributes, children);
}

/** @param {string} tag @param {Fields} attributes @param {Child[]} children */
export function svg(tag, attributes, ...children) {
  return furnish(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/** @param {Child} label @param {(event: MouseEvent) => unknown} onclick @param {Fields} [attributes] */
export function button(label, onclick, attributes = {}) {
  return h("button", { type: "button", onclick, ...attributes }, label);
}

/** @param {[value: string, label: string][]} choices @param {string} [chosen] @param {Fields} [attributes] */
export function select(choices, chosen, attributes = {}) {
  const options = choices.map(([value, label]) => h("option", { value, selected: value === chosen }, label));
  return h("select", attributes, options);
}

/** @param {string} label @param {Child} control @param {string} [hint] */
export function labelled(label, control, hint) {
  return h(
    "div",
    { class: "field" },
    h("label", {}, h("span", {}, label), control),
    hint && h("small", {}, hint),
  );
}

/** @param {string} id */
export function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/**
 * Make an element's children match these. Those that stay are changed in place, which keeps focus and lets
 * CSS transitions run. Siblings are told apart by `data-key`.
 * @param {Element | null} parent @param {Child[]} children
 */
export function patch(parent, ...children) {
  // A reply may come after the session has closed, and its parts have left the page.
  if (!parent) return;
  const spare = [...parent.childNodes];
  const kept = nodesOf(children).map((wanted) => {
    const index = spare.findIndex((node) => identity(node) === identity(wanted));
    return index < 0 ? wanted : update(spare.splice(index, 1)[0], wanted);
  });
  for (const node of spare) node.remove();
  kept.forEach((node, index) => {
    if (parent.childNodes[index] !== node) parent.insertBefore(node, parent.childNodes[index] ?? null);
  });
}

/** @param {Node} node */
function identity(node) {
  return node instanceof Element ? `${node.nodeName} ${node.getAttribute("data-key")}` : node.nodeName;
}

/** @param {Node} node @param {Node} wanted */
function update(node, wanted) {
  if (!(node instanceof Element)) {
    if (node.nodeValue !== wanted.nodeValue) node.nodeValue = wanted.nodeValue;
    return node;
  }
  const [old, fresh] = /** @type {HTMLElement[]} */ ([node, wanted]);
  for (const name of new Set([...old.getAttributeNames(), ...fresh.getAttributeNames()])) {
    const value = fresh.getAttribute(name);
    // Whether a disclosure is open is the reader's choice.
    if (name === "open" || value === old.getAttribute(name)) continue;
    if (value === null) old.removeAttribute(name);
    else if (name === "style") old.style.cssText = fresh.style.cssText;
    else old.setAttribute(name, value);
    // Once a box has been clicked, its attribute no longer moves it.
    if (name === "checked") Object.assign(old, { checked: value !== null });
  }
  Object.assign(old, Object.fromEntries(LISTENERS.map((name) => [name, fresh[name]])));
  patch(old, [...fresh.childNodes]);
  return old;
}

/** @template {HTMLElement | SVGElement} E @param {E} element @param {Fields} attributes @param {Child[]} children */
function furnish(element, { style = {}, ...attributes }, children) {
  // The content security policy forbids the style attribute, and allows this.
  for (const [name, value] of Object.entries(style)) element.style.setProperty(name, value);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) Object.assign(element, { [name]: value });
    else if (typeof value === "boolean" && !name.startsWith("aria-")) element.toggleAttribute(name, value);
    else if (value !== undefined && value !== null) element.setAttribute(name, value);
  }
  element.append(...nodesOf(children));
  return element;
}

/** @param {Child[]} children @returns {Node[]} */
function nodesOf(children) {
  return children.flatMap((child) => {
    if (Array.isArray(child)) return nodesOf(child);
    if (child instanceof Node) return [child];
    return child || child === 0 ? [document.createTextNode(String(child))] : [];
  });
}
