// A figure is a function from its model to a tree of nodes. The page's elements are changed in place to match, so that
// focus and a drag outlast a redraw. Text only ever becomes a text node.

const SVG = "http://www.w3.org/2000/svg";

/** A node such as h("span.name", {title}, "text"). A child that is false or null is left out. */
function h(selector, attributes = {}, ...children) {
  const [tag, ...classes] = selector.split(".");
  const name = [...classes, attributes.class].filter(Boolean).join(" ");
  const kept = children.flat(Infinity).filter((child) => child || child === 0);
  return { tag, attributes: { ...attributes, class: name || null }, children: kept };
}

function patch(parent, nodes) {
  nodes.forEach((node, i) => {
    let element = parent.childNodes[i];
    const isText = typeof node !== "object";
    if (!element || element.localName !== (isText ? undefined : node.tag)) {
      const made = isText ? document.createTextNode("") : create(parent, node.tag);
      element ? element.replaceWith(made) : parent.append(made);
      element = made;
    }
    if (!isText) update(element, node);
    else if (element.data !== String(node)) element.data = node;
  });
  while (parent.childNodes.length > nodes.length) parent.lastChild.remove();
}

function create(parent, tag) {
  const isDrawing = tag === "svg" || parent.namespaceURI === SVG;
  return isDrawing ? document.createElementNS(SVG, tag) : document.createElement(tag);
}

function update(element, node) {
  if (element.drawn === node) return;
  const before = element.drawn?.attributes ?? {};
  const { attributes } = node;
  element.drawn = node;
  for (const name in { ...before, ...attributes }) {
    const value = attributes[name] ?? null;
    if (name.startsWith("on")) element[name] = value;
    else if (name === "value" || name === "paint" || value === before[name]) continue;
    else if (value === null || value === false) element.removeAttribute(name);
    else element.setAttribute(name, value);
  }
  patch(element, node.children);
  if ("value" in attributes) setValue(element, String(attributes.value), String(before.value));
  attributes.paint?.(element);
}

/** What is being typed stays, unless the model's own value has changed. */
function setValue(element, value, before) {
  const isTyping = element.matches("input:not([type=range]):focus");
  if (element.value !== value && !(isTyping && value === before)) element.value = value;
}

// Numbers and words. Zero, infinity and "undefined" are written as such, as in nblab/formats.py.

const percent = (share) => `${(100 * share).toFixed(2)}%`;
const minus = (text) => text.replace(/^-/, "−");

function number(x, digits = 4) {
  const size = Math.abs(x);
  if (size === Infinity) return x > 0 ? "∞" : "−∞";
  if (size >= 10 ** (digits - 1) && size < 1e12) return minus(Math.round(x).toLocaleString("en-US"));
  const rounded = Number(x.toPrecision(digits));
  return minus(size && (size < 1e-4 || size >= 1e12) ? rounded.toExponential() : String(rounded));
}

/** A log-odds, with its sign and two decimals. */
function signed(words, x) {
  if (Number.isNaN(x)) return words.undefined;
  const size = Math.abs(x) < 1000 ? Math.abs(x).toFixed(2) : number(Math.abs(x), 3);
  return Number(size) === 0 ? "0.00" : (x < 0 ? "−" : "+") + size;
}

/** A number from its logarithm, however small. */
function fromLog(log, digits = 3) {
  if (Math.abs(log) < 700 || !Number.isFinite(log)) return number(Math.exp(log), digits);
  const power = Math.floor(log / Math.LN10);
  return Math.abs(power) < 1e12 ? `${Math.exp(log - power * Math.LN10).toFixed(2)}e${power}` : "≈ 0";
}

/** One class's probability. It reads 0 or 1 only if it is exactly that. */
function chance(logProba, k) {
  if (logProba[k] < Math.log(0.0005)) return fromLog(logProba[k]);
  if (logProba[k] <= Math.log(0.99995)) return Math.exp(logProba[k]).toFixed(4);
  return logProba.filter(Number.isFinite).length === 1 ? "1" : "> 0.9999";
}

/** A sentence with its {fields} filled in. A field may be a node. */
function fill(template, fields) {
  return template.split(/\{(\w+)\}/).map((part, i) => (i % 2 ? fields[part] : part));
}

const filled = (template, fields) => fill(template, fields).join("");
const bold = (text) => h("b", {}, text);

// Gestures

/** Where a pointer is in an element, as shares of its width and height. */
function shareOf(element, event) {
  const box = element.getBoundingClientRect();
  return [(event.clientX - box.left) / box.width, (event.clientY - box.top) / box.height];
}

const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };

/**
 * The attributes of something to drag with a pointer, a finger or the arrow keys.
 * `at(x, y)` gives the change for a place within the nearest `.track`, and `by(dx, dy)` that for a step.
 */
function draggable(figure, { at, by }) {
  const move = (event) => {
    const [x, y] = shareOf(event.currentTarget.closest(".track"), event);
    figure.move(at(clamp(x, 0, 1), clamp(y, 0, 1)));
  };
  return {
    tabindex: 0,
    onpointerdown(event) {
      if (event.button) return;
      event.currentTarget.setPointerCapture(event.pointerId);
      move(event);
    },
    onpointermove: (event) => event.currentTarget.hasPointerCapture(event.pointerId) && move(event),
    onpointerup: () => figure.release(),
    onpointercancel: () => figure.cancel(),
    onkeydown(event) {
      const step = { ...ARROWS, Home: [-Infinity, 0], End: [Infinity, 0] }[event.key];
      if (!step) return;
      event.preventDefault();
      figure.move(by(...step));
      figure.releaseSoon();
    },
  };
}

/** The attributes of something that explains itself when it is pointed at, touched or given the focus. */
function pointable(figure, target, attributes = {}) {
  const point = () => figure.point(target);
  return { tabindex: 0, onpointerenter: point, onfocus: point, ...attributes };
}
