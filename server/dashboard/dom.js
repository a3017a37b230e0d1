// Builds elements. Every string becomes a text node, so repository text stays text.

/** @typedef {Node | string | number | false | null | undefined} Child */
/** @typedef {Record<string, string | number | boolean | null | undefined>} Attributes */

/** Control characters and direction overrides would hide or reorder the text around them. */
function inert(/** @type {string} */ text) {
  return text.replace(/[\t\n\r]/g, " ").replace(/[\p{Cc}\u2028-\u202e\u2066-\u2069]/gu, "\ufffd");
}

/**
 * @param {Element} parent
 * @param {...Child} children
 */
function fill(parent, ...children) {
  const present = children.filter((child) => child || child === 0);
  parent.replaceChildren(...present.map((child) => (child instanceof Node ? child : inert(String(child)))));
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string | Attributes} attributes a string is the class
 * @param {...Child} children
 */
function el(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [key, value] of Object.entries(typeof attributes === "string" ? { class: attributes } : attributes)) {
    if (value || value === 0) element.setAttribute(key, value === true ? "" : inert(String(value)));
  }
  fill(element, ...children);
  return element;
}

/**
 * Sets styles through the object model, which the content security policy allows where it forbids attributes.
 * @template {HTMLElement} Styled
 * @param {Styled} element
 * @param {Record<string, string>} styles
 */
function styled(element, styles) {
  for (const [property, value] of Object.entries(styles)) element.style.setProperty(property, value);
  return element;
}

/** An element of the template. */
function byId(/** @type {string} */ id) {
  const element = document.getElementById(id);
  if (!element) throw new Error(`The page has no #${id}.`);
  return element;
}

/**
 * The nearest element that matches, from an event's target outwards.
 * @param {Event} event
 * @param {string} selector
 */
function targetOf(event, selector) {
  const found = event.target instanceof Element ? event.target.closest(selector) : null;
  return found instanceof HTMLElement ? found : undefined;
}

/**
 * Calls `draw` when `key` gives something new. Drawing again for no reason would lose the focus.
 * @param {() => unknown} key
 * @param {() => void} draw
 */
function whenChanged(key, draw) {
  let drawn = "";
  return () => {
    const now = JSON.stringify(key());
    if (now === drawn) return;
    drawn = now;
    draw();
  };
}

/**
 * Makes the links in `group` one tab stop, with the arrow keys moving to the nearest in their direction.
 * @param {HTMLElement} group
 */
function arrowKeys(group) {
  const links = () => [...group.querySelectorAll("a")];
  group.addEventListener("focusin", (event) => {
    for (const link of links()) link.tabIndex = link === event.target ? 0 : -1;
  });
  group.addEventListener("keydown", (event) => {
    const side = /** @type {const} */ (["ArrowLeft", "ArrowRight", "ArrowUp", "ArrowDown"]).findIndex(
      (key) => key === event.key,
    );
    const from = targetOf(event, "a")?.getBoundingClientRect();
    if (side < 0 || !from || event.altKey || event.metaKey) return;
    event.preventDefault();
    const distance = (/** @type {DOMRect} */ to) => {
      const gaps = [from.left - to.right, to.left - from.right, from.top - to.bottom, to.top - from.bottom];
      const aside = side < 2 ? Math.max(gaps[2], gaps[3], -4) : Math.max(gaps[0], gaps[1], -4);
      return gaps[side] < -1 ? Infinity : gaps[side] + 3 * aside;
    };
    const ahead = links().map((link) => ({ link, distance: distance(link.getBoundingClientRect()) }));
    const [nearest] = ahead.filter(({ distance }) => distance < Infinity).sort((a, b) => a.distance - b.distance);
    nearest?.link.focus();
  });
}

/**
 * Shows the description of the link in `group` that has the pointer or the keyboard's focus.
 * @param {HTMLElement} group
 */
function withTooltip(group) {
  const tip = el("div", { class: "tooltip", hidden: true, "aria-hidden": "true" });
  const hide = () => (tip.hidden = true);
  const show = (/** @type {Event} */ event) => {
    const link = targetOf(event, event instanceof PointerEvent ? "a" : "a:focus-visible");
    if (!link) return hide();
    fill(tip, link.ariaDescription ?? link.ariaLabel);
    tip.hidden = false;
    const box = link.getBoundingClientRect();
    const [x, y] = event instanceof PointerEvent ? [event.clientX, event.clientY + 12] : [box.left, box.bottom];
    const left = Math.max(8, Math.min(x, document.documentElement.clientWidth - tip.offsetWidth - 8));
    const top = y + tip.offsetHeight + 16 > innerHeight ? y - tip.offsetHeight - 28 : y + 8;
    styled(tip, { left: `${left}px`, top: `${top}px` });
  };
  for (const type of ["pointermove", "focusin"]) group.addEventListener(type, show);
  for (const type of ["pointerleave", "pointerdown", "focusout", "keydown"]) group.addEventListener(type, hide);
  return [group, tip];
}
