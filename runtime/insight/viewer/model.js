// Questions about the recorded data. Nothing here touches the page's elements.
'use strict';

/** @type {Page} */
const page = JSON.parse(byId('data').textContent ?? '');

/**
 * @param {Place} place
 * @returns {{ file: string, line: number }}
 */
function splitPlace(place) {
  const colon = place.lastIndexOf(':');
  return { file: place.slice(0, colon), line: Number(place.slice(colon + 1)) };
}

/**
 * A place without its file's name when that is the script itself.
 * @param {Place | null} place
 * @returns {string}
 */
function shortPlace(place) {
  if (place === null) return '';
  const { file, line } = splitPlace(place);
  return file === page.script ? `:${line}` : place;
}

/**
 * A label without its module or object, for where room is short: `nextTick`, `readFile`.
 * @param {string} label
 * @returns {string}
 */
function shortLabel(label) {
  return label.slice(label.lastIndexOf('.') + 1);
}

/**
 * @param {Step} step
 * @returns {Named}
 */
function nameOf(step) {
  return { label: step.label, at: step.scheduledAt };
}

/**
 * @param {Named} one
 * @param {Named} other
 * @returns {boolean}
 */
function sameName(one, other) {
  return one.label === other.label && one.at === other.at;
}

/**
 * The colour family of a step or a queue.
 * @param {string} kind
 * @returns {string}
 */
function familyOf(kind) {
  /** @type {Record<string, string>} */
  const families = {
    script: 'script', process: 'script', output: 'script', tick: 'ticks', microtask: 'microtasks',
    timeout: 'timers', interval: 'timers', immediate: 'immediates',
  };
  return families[kind] ?? 'io';
}

/**
 * @param {Step} step
 * @returns {string}
 */
function whenOf(step) {
  if (step.phase === 'main') return step.kind === 'script' ? 'main script' : 'after main';
  if (step.phase === 'exit') return 'exit';
  return step.turn === 0 ? 'first timers' : `turn ${formatCount(step.turn)}, ${step.phase}`;
}

/**
 * Folds neighbours of the same name into one entry with a count.
 * @template {Named} T
 * @param {T[]} items
 * @returns {{ item: T, count: number }[]}
 */
function foldRepeats(items) {
  /** @type {{ item: T, count: number }[]} */
  const groups = [];
  for (const item of items) {
    const last = groups.at(-1);
    if (last && sameName(last.item, item)) last.count++;
    else groups.push({ item, count: 1 });
  }
  return groups;
}

/**
 * Folds all items of the same name, wherever they stand.
 * @template {Named} T
 * @param {T[]} items
 * @returns {{ item: T, count: number }[]}
 */
function groupByName(items) {
  /** @type {Map<string, { item: T, count: number }>} */
  const groups = new Map();
  for (const item of items) {
    const key = `${item.label} ${item.at}`;
    const group = groups.get(key);
    if (group) group.count++;
    else groups.set(key, { item, count: 1 });
  }
  return [...groups.values()];
}

/**
 * Whether `time` lies in a span. A missing start never came, and a missing end has not come yet.
 * @param {number} time
 * @param {number | null} from
 * @param {number | null} until
 * @returns {boolean}
 */
function isDuring(time, from, until) {
  return from !== null && from <= time && (until === null || time < until);
}

/**
 * @param {Explanation} run
 * @param {number} time
 * @returns {Wait[]}
 */
function waitsAt(run, time) {
  return run.waits.filter((wait) => isDuring(time, wait.fromMs, wait.untilMs));
}

/**
 * The nearest step in `direction` that is not a repeat of the one at `index`.
 * @param {Step[]} steps
 * @param {number} index
 * @param {1 | -1} direction
 * @returns {number}
 */
function skipRepeats(steps, index, direction) {
  const name = nameOf(steps[index]);
  let next = index;
  while (steps[next + direction] && sameName(nameOf(steps[next]), name)) next += direction;
  return next;
}

/**
 * The index of the first step at which two runs part ways, or -1 when they never do.
 * @param {Step[]} ours
 * @param {Step[]} theirs
 * @returns {number}
 */
function firstDifference(ours, theirs) {
  const index = ours.findIndex((step, at) => {
    const other = theirs[at];
    return !other || !sameName(nameOf(step), nameOf(other)) || step.printed !== other.printed;
  });
  return index === -1 && theirs.length > ours.length ? ours.length : index;
}
