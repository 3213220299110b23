/** Builds DOM nodes. Text is only ever set as text, so no name can become markup. */

/** @typedef {Record<string, any>} Attributes */

/**
 * `on…` adds a listener, `style` takes an object, and an attribute that is null or false is left
 * out. `aria-…` keeps false, which means something there.
 * @param {HTMLElement | SVGElement} element
 * @param {Attributes | null} attributes
 * @param {Child[]} children
 */
function build(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes ?? {})) {
    if (value === null || value === undefined) continue;
    if (name.startsWith("on")) {
      element.addEventListener(name.slice(2), value);
    } else if (name === "style") {
      for (const property in value) element.style.setProperty(property, value[property]);
    } else if (name.startsWith("aria-")) {
      element.setAttribute(name, String(value));
    } else if (value !== false) {
      element.setAttribute(name, value === true ? "" : value);
    }
  }
  element.append(...nodes(children));
}

/** @param {Child} child @returns {(Node | string)[]} */
function nodes(child) {
  if (Array.isArray(child)) return child.flatMap(nodes);
  if (child === null || child === undefined || child === false) return [];
  return [child instanceof Node ? child : String(child)];
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag @param {Attributes | null} [attributes] @param {...Child} children
 */
export function h(tag, attributes = null, ...children) {
  const element = document.createElement(tag);
  build(element, attributes, children);
  return element;
}

/**
 * @template {keyof SVGElementTagNameMap} Tag
 * @param {Tag} tag @param {Attributes | null} [attributes] @param {...Child} children
 */
export function svg(tag, attributes = null, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  build(element, attributes, children);
  return element;
}

/**
 * Replace an element's children. Focus goes back to the control with the same `data-focus`, so a
 * live list does not throw a keyboard user out.
 * @param {Element} element @param {...Child} children
 */
export function fill(element, ...children) {
  const active = document.activeElement;
  const focus = element.contains(active) && active?.getAttribute("data-focus");
  element.replaceChildren(...nodes(children));
  if (!focus) return;
  const again = element.querySelector(`[data-focus="${CSS.escape(focus)}"]`);
  if (again instanceof HTMLElement) again.focus({ preventScroll: true });
}

/** @param {string} name */
export async function stylesheet(name) {
  return name;
}
