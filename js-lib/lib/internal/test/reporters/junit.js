// JUnit XML, which most CI systems read.

const { inspect } = internalBinding('inspect');

/** @typedef {{ tag: string, attributes: Record<string, unknown>, children: Child[] }} Element */
/** @typedef {Element | { comment: string } | string} Child */

/** XML has no way to hold most control characters, so those are spelled out. @param {unknown} text */
function legible(text) {
  const spell = (/** @type {string} */ character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
  // oxlint-disable-next-line no-control-regex
  return String(text)
    .toWellFormed()
    .replace(/[\0-\x08\v\f\x0e-\x1f\ufffe\uffff]/g, spell);
}

/** @param {unknown} text */
const escapeText = (text) => legible(text).replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll(']]>', ']]&gt;');

/** @param {unknown} text */
const escapeAttribute = (text) => escapeText(text).replaceAll('"', '&quot;').replaceAll('\n', '&#10;');

/** @param {Child} node @param {string} indent @returns {string} */
function toXml(node, indent) {
  if (typeof node === 'string') return `${escapeText(node)}\n`;
  if ('comment' in node) return `${indent}<!-- ${legible(node.comment).replaceAll('--', '&#45;&#45;')} -->\n`;
  const given = Object.entries(node.attributes).filter(([, value]) => value !== undefined);
  const attributes = given.map(([name, value]) => ` ${name}="${escapeAttribute(value)}"`);
  const opening = `${indent}<${node.tag}${attributes.join('')}`;
  if (node.children.length === 0) return `${opening}/>\n`;
  return `${opening}>\n${node.children.map((child) => toXml(child, `${indent}\t`)).join('')}${indent}</${node.tag}>\n`;
}

/** @param {Child} node @returns {node is Element} */
const isElement = (node) => typeof node === 'object' && 'tag' in node;

/** @param {TestEventData} data @param {Child[]} inside @returns {Element} */
function elementOf({ name, details, classname = 'test', file, skip, todo }, inside) {
  const { error, duration_ms: duration = 0 } = details ?? {};
  const time = (duration / 1000).toFixed(6);
  /** @type {Child[]} */
  const marks = [];
  if (skip || todo)
    marks.push({
      tag: 'skipped',
      attributes: { type: skip ? 'skipped' : 'todo', message: skip || todo },
      children: [],
    });
  if (error) {
    const attributes = { type: error.failureType, message: error.message.trim() };
    marks.push({ tag: 'failure', attributes, children: [inspect(error, { breakLength: Infinity })] });
  }
  const own = {
    tag: 'testcase',
    attributes: { name, time, classname, file, failure: error?.message },
    children: marks,
  };
  if (!inside.some(isElement)) return { ...own, children: [...inside, ...marks] };

  /** @type {(element: Element, tag: string) => boolean} */
  const holds = (element, tag) => element.children.some((child) => isElement(child) && child.tag === tag);
  // A suite has no place for a failure of its own, such as that of its last hook, so it gets a case for it.
  const isOnlyFailure =
    error && !inside.some((child) => isElement(child) && (holds(child, 'failure') || child.attributes.failures));
  const children = isOnlyFailure && error.failureType !== 'subtestsFailed' ? [...inside, own] : inside;
  const tests = children.filter(isElement);
  const [failures, skipped] = ['failure', 'skipped'].map((tag) => tests.filter((test) => holds(test, tag)).length);
  const counts = { disabled: 0, errors: 0, tests: tests.length, failures, skipped };
  const origin = { timestamp: new Date(Date.now() - duration).toISOString(), hostname: require('os').hostname() };
  return { tag: 'testsuite', attributes: { name, time, ...counts, ...origin }, children };
}

/** @type {TestFormat} */
function format(write) {
  write('<?xml version="1.0" encoding="utf-8"?>\n');
  write('<testsuites>\n');
  /** What has been gathered at the top level, and inside each test that is open. @type {Child[][]} */
  const levels = [[]];
  return {
    add(type, data = {}) {
      if (type === 'test:start') levels.push([]);
      else if (type === 'test:diagnostic' || type === 'test:log') levels.at(-1)?.push({ comment: `${data.message}` });
      else if (type === 'test:pass' || type === 'test:fail') {
        const element = elementOf(data, (levels.length > 1 && levels.pop()) || []);
        levels.at(-1)?.push(element);
      }
    },
    end() {
      for (const node of levels.flat()) write(toXml(node, '\t'));
      write('</testsuites>\n');
    },
  };
}

module.exports = { format };
