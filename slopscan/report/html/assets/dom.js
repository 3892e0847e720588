export const LEVELS = ["error", "warning", "hint"];

export const byId = (id) => document.getElementById(id);

export const grouped = (number) => number.toLocaleString("en");

export const counted = (number, noun) => `${grouped(number)} ${noun}${number === 1 ? "" : "s"}`;

/** Strings among the children become text nodes, so nothing from a scanned repository is parsed as markup. */
export function element(tag, className, ...children) {
  const node = document.createElement(tag);
  node.className = className;
  node.append(...children);
  return node;
}

export function button(className, onPress, ...children) {
  const node = element("button", className, ...children);
  node.type = "button";
  node.addEventListener("click", onPress);
  return node;
}

/** A sentence with `code` in backticks. */
export function prose(sentence) {
  return sentence.split(/`([^`]+)`/).map((part, index) => (index % 2 ? element("code", "", part) : part));
}

/** Makes a group of buttons one tab stop, within which the arrow keys move. */
export function fillToolbar(toolbar, buttons, current = buttons[0]) {
  const hadFocus = toolbar.contains(document.activeElement);
  toolbar.replaceChildren(...buttons);
  for (const one of buttons) one.tabIndex = one === current ? 0 : -1;
  if (hadFocus) current?.focus({ preventScroll: true });
  toolbar.onkeydown = (event) => {
    const at = buttons.indexOf(event.target);
    const moves = { ArrowRight: at + 1, ArrowDown: at + 1, ArrowLeft: at - 1, ArrowUp: at - 1, Home: 0, End: -1 };
    if (!(event.key in moves)) return;
    event.preventDefault();
    const next = buttons.at(moves[event.key] % buttons.length);
    for (const one of buttons) one.tabIndex = one === next ? 0 : -1;
    next.focus();
  };
}
