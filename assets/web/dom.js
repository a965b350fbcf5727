// Building elements. Strings always become text nodes, so users' text is never read as HTML.

export function el(tag, attributes = {}, ...children) {
  const [name, ...classes] = tag.split(".");
  const node = document.createElement(name);
  node.classList.add(...classes);
  for (const [key, value] of Object.entries(attributes)) {
    if (key.startsWith("on")) node[key] = value;
    else if (value !== false && value !== null && value !== undefined) node.setAttribute(key, value);
  }
  fill(node, ...children);
  return node;
}

export function fill(node, ...children) {
  node.replaceChildren(...children.flat(3).filter((child) => child || child === ""));
}

export function button(label, onclick, attributes = {}) {
  return el("button", { type: "button", onclick, ...attributes }, label);
}

/** The page, or the shadow root that a notebook may have put the board in. */
export const focusedNear = (node) => node.getRootNode().activeElement;

export function isTyping(event) {
  return Boolean(event.target.closest?.("input, textarea, select, [contenteditable]"));
}

/** A button with its key shown. */
export function keyedButton(label, key, action, attributes = {}) {
  return button([label, el("kbd", { "aria-hidden": true }, key)], action, { "aria-keyshortcuts": key, ...attributes });
}

/** A menu of [value, text] that calls `choose` and goes back to its title. */
export function chooser(title, options, choose) {
  const items = options.map(([value, text]) => el("option", { value }, text));
  const node = el("select", { "aria-label": title }, el("option", { value: "", hidden: true }, title), items);
  node.onchange = () => {
    const { value } = node;
    node.value = "";
    node.blur();
    choose(value);
  };
  return node;
}

/** A field for a name, with its button. */
export function nameForm(label, action, submit, value = "") {
  const input = el("input.ll-name", { "aria-label": label, placeholder: label, maxlength: 200, value });
  const onsubmit = (event) => {
    event.preventDefault();
    input.blur();
    submit(input.value);
  };
  return el("form.ll-row", { onsubmit }, input, el("button", {}, action));
}

export const isTouch = () => matchMedia("(pointer: coarse)").matches;
export const NONE = "None of these";
export const counted = (number, noun) => `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;
/** An answer is a pair, [a, b, kind], or an example, [row, group]. */
export const isPair = (answer) => answer.length === 3;
/** The rows that the question is about, without the examples that are shown beside them. */
export const askedRows = ({ asking }) => asking?.rows.slice(0, { pairs: 2, page: Infinity }[asking.kind] ?? 1) ?? [];
export const pairKey = (pair) => pair.join(" ");
export const makePair = (a, b, kind) => [Math.min(a, b), Math.max(a, b), kind];
export const KIND_WORDS = { must: "same group", cannot: "different groups" };

/** Make `nodes` the children, leaving alone those in place: moving a node loses its focus and any click. */
export function arrange(parent, nodes) {
  const wanted = new Set(nodes);
  for (const child of [...parent.children]) if (!wanted.has(child)) child.remove();
  let next = parent.firstChild;
  for (const node of nodes) {
    if (node === next) next = next.nextSibling;
    else parent.insertBefore(node, next);
  }
}
