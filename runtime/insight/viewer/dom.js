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
 * @param {string} id
 * @returns {HTMLElement}
 */
function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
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
 * @param {number} ms
 * @returns {string}
 */
function formatMs(ms) {
  if (ms >= 1000) return `${FINE.format(ms / 1000)} s`;
  return `${(ms < 10 ? FINE : WHOLE).format(ms)} ms`;
}
