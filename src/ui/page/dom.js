// Builds elements. A string always becomes a text node, so nothing that the judge sends can become markup.

/** @typedef {Node | string | null | undefined | false} Child */
/** @typedef {Record<string, string | number | boolean | undefined | EventListener>} Attributes */

/**
 * @template {Element} T
 * @param {T} element
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name.slice("on".length), value);
    else if (value !== false && value !== undefined) element.setAttribute(name, value === true ? "" : `${value}`);
  }
  element.append(...present(children));
  return element;
}

/** @param {Child[]} children */
function present(children) {
  return /** @type {(Node | string)[]} */ (children.filter(Boolean));
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} attributes
 * @param {...Child} children
 */
export function h(tag, attributes = {}, ...children) {
  return fill(document.createElement(tag), attributes, children);
}

/**
 * @param {keyof SVGElementTagNameMap} tag
 * @param {Attributes} attributes
 * @param {...Child} children
 */
export function svg(tag, attributes = {}, ...children) {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/** @param {string} id */
export function byId(id) {
  const element = document.getElementById(id);
  if (!element) throw new Error(`index.html has no #${id}`);
  return element;
}

/**
 * @param {string} label
 * @param {() => unknown} action
 * @param {{ key?: string, class?: string }} options
 */
export function button(label, action, { key, class: style } = {}) {
  const attributes = { type: "button", class: style, "data-name": label, onclick: () => action() };
  return h("button", attributes, label, key && h("kbd", {}, key));
}

/** @type {WeakMap<Element, string>} */
const shown = new WeakMap();

/**
 * Fills `element` anew if `data` has changed, so that scrolling and selections last. A button keeps its focus.
 * @param {Element} element
 * @param {unknown} data
 * @param {() => Child[]} render
 */
export function show(element, data, render) {
  const key = JSON.stringify(data ?? null);
  if (shown.get(element) === key) return false;
  shown.set(element, key);
  const focused = element.contains(document.activeElement) && document.activeElement?.getAttribute("data-name");
  element.replaceChildren(...present(render()));
  const again = focused && element.querySelector(`[data-name="${CSS.escape(focused)}"]`);
  if (again instanceof HTMLElement) again.focus({ preventScroll: true });
  return true;
}

/** @param {EventTarget | null} target */
export function takesText(target) {
  return target instanceof HTMLElement && target.matches("input, textarea, select");
}
