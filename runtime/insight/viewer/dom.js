// Building the page. Strings only ever become text nodes, so a script or its output cannot inject markup.
'use strict';

const WHOLE = new Intl.NumberFormat('en', { maximumFractionDigits: 0 });
const FINE = new Intl.NumberFormat('en', { maximumFractionDigits: 2 });

/**
 * Makes an element. Children that are `false` are left out.
 * @param {string} tag
 * @param {string} className
 * @param {...(Node | string | false)} children
 * @returns {HTMLElement}
 */
function element(tag, className, ...children) {
  const node = document.createElement(tag);
  if (className) node.className = className;
  node.append(...children.filter((child) => child !== false));
  return node;
}

/**
 * @param {string} className
 * @param {() => void} onClick
 * @param {...(Node | string | false)} children
 * @returns {HTMLElement}
 */
function button(className, onClick, ...children) {
  const node = element('button', className, ...children);
  node.addEventListener('click', onClick);
  return node;
}

/**
 * A drop-down list.
 * @param {string} label
 * @param {{ value: string, text: string }[]} options
 * @param {string} selected
 * @param {(value: string) => void} onChange
 * @returns {HTMLElement}
 */
function dropDown(label, options, selected, onChange) {
  const node = document.createElement('select');
  node.ariaLabel = label;
  for (const { value, text } of options) node.add(new Option(text, value));
  node.value = selected;
  node.addEventListener('change', () => onChange(node.value));
  return node;
}

/**
 * Replaces a part's children. Those that are `false` are left out.
 * @param {string} id
 * @param {...(Node | string | false)} children
 */
function fill(id, ...children) {
  byId(id).replaceChildren(...children.filter((child) => child !== false));
}

/**
 * @param {string} id
 * @returns {HTMLElement}
 */
function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/**
 * Gives a node the colours of a family of callbacks.
 * @param {string} family
 * @param {HTMLElement} node
 * @returns {HTMLElement}
 */
function coloured(family, node) {
  node.dataset.family = family;
  return node;
}

/**
 * Runs `draw`, which may replace the control that has the focus. The control of the same name in the same part of the
 * page then gets it, or failing that the part itself.
 * @param {() => void} draw
 */
function keepingFocus(draw) {
  const focused = document.activeElement;
  const part = focused?.parentElement?.closest('[id]');
  draw();
  if (!focused || focused.isConnected || !(part instanceof HTMLElement)) return;
  /** @param {Element} control */
  const nameOfControl = (control) => control.ariaLabel ?? control.textContent;
  /** @type {HTMLElement[]} */
  const controls = [...part.querySelectorAll('button'), ...part.querySelectorAll('select')];
  part.tabIndex = -1;
  (controls.find((control) => nameOfControl(control) === nameOfControl(focused)) ?? part).focus({ preventScroll: true });
}

/**
 * Joins the names whose condition holds.
 * @param {Record<string, boolean>} conditions
 * @returns {string}
 */
function classes(conditions) {
  return Object.keys(conditions).filter((name) => conditions[name]).join(' ');
}

/**
 * @param {number} count
 * @returns {string}
 */
function formatCount(count) {
  return WHOLE.format(count);
}

/**
 * A number and its noun: `1 step`, `2,000 steps`.
 * @param {number} count
 * @param {string} noun
 * @returns {string}
 */
function counted(count, noun) {
  return `${formatCount(count)} ${noun}${count === 1 ? '' : 's'}`;
}

/**
 * @param {number} ms
 * @returns {string}
 */
function formatMs(ms) {
  if (ms >= 1000) return `${FINE.format(ms / 1000)} s`;
  return `${(ms < 10 ? FINE : WHOLE).format(ms)} ms`;
}
