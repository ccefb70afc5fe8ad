// Questions about the recorded data. Nothing here touches the page's elements.
'use strict';

/** Less than this is a sample or two, which say little about a line. */
const LEAST_SAMPLED_MS = 10;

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
  return label.replace(/^[a-z][\w.]*\.(?=\w+$)/, '');
}

/**
 * @param {Step} step
 * @returns {Named}
 */
function nameOf(step) {
  return { label: step.label, at: step.scheduledAt };
}

/**
 * Whether a reader cannot tell two callbacks apart.
 * @param {Named & { delayMs?: number }} one
 * @param {Named & { delayMs?: number }} other
 * @returns {boolean}
 */
function isAlike(one, other) {
  return one.label === other.label && one.at === other.at && one.delayMs === other.delayMs;
}

/**
 * Equal for callbacks that are alike.
 * @param {Named & { delayMs?: number }} name
 * @returns {string}
 */
function keyOf({ label, at, delayMs }) {
  return `${label} ${at} ${delayMs}`;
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
    if (last && isAlike(last.item, item)) last.count++;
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
    const key = keyOf(item);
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
 * Keeps what `compute` says of a run, for answers that take a pass over all of it.
 * @template T
 * @param {(run: Explanation) => T} compute
 * @returns {(run: Explanation) => T}
 */
function onceForEachRun(compute) {
  /** @type {Map<Explanation, T>} */
  const known = new Map();
  return (run) => {
    const answer = known.get(run) ?? compute(run);
    known.set(run, answer);
    return answer;
  };
}

/** For each step, the steps that it caused. */
const effectsIn = onceForEachRun(({ steps }) => Map.groupBy(steps.keys(), (index) => steps[index].cause));

/** For each task, when it first joined a queue. */
const birthsIn = onceForEachRun(({ waits }) => new Map(waits.toReversed().map((wait) => [wait.task, wait.fromMs])));

/** For each step that comes from one of several calls on a line, the number of that call. */
const callNumbersIn = onceForEachRun(({ waits }) => {
  /** @type {Map<number, number>} */
  const numbers = new Map();
  const calls = waits.filter((wait) => !wait.internal && wait.queue !== 'microtasks');
  for (const alike of Map.groupBy(calls, ({ label, at }) => keyOf({ label, at })).values()) {
    const tasks = [...Map.groupBy(alike, (wait) => wait.task).values()];
    if (tasks.length === 1) continue;
    tasks.forEach((stays, index) => stays.flatMap((wait) => wait.steps).forEach((step) => numbers.set(step, index + 1)));
  }
  return numbers;
});

/**
 * The sampled stretches of time that touch a span, each with its stack.
 * @param {Explanation} run
 * @param {number} from
 * @param {number} until
 * @returns {{ from: number, until: number, stack: Frame[] }[]}
 */
function samplesDuring({ samples }, from, until) {
  if (!samples) return [];
  return samples.spans.filter((span) => span.startMs < until && span.startMs + span.ms > from).map((span) => ({
    from: span.startMs,
    until: span.startMs + span.ms,
    stack: samples.stacks[span.stack].map((frame) => samples.frames[frame]),
  }));
}

/**
 * The time that a step was seen to spend on each of the user's own lines, most first.
 * @param {Explanation} run
 * @param {Step} step
 * @returns {[Place, number][]}
 */
function timeByLine(run, { startMs, endMs }) {
  /** @type {Map<Place, number>} */
  const times = new Map();
  for (const { from, until, stack } of samplesDuring(run, startMs, endMs)) {
    const at = stack.find((frame) => frame.own)?.at;
    if (at) times.set(at, (times.get(at) ?? 0) + Math.min(until, endMs) - Math.max(from, startMs));
  }
  return [...times].filter(([, ms]) => ms >= LEAST_SAMPLED_MS).sort(([, one], [, other]) => other - one);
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
  while (steps[next + direction] && isAlike(nameOf(steps[next]), name)) next += direction;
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
    return !other || step.id !== other.id || step.printed !== other.printed || step.error?.message !== other.error?.message;
  });
  return index === -1 && theirs.length > ours.length ? ours.length : index;
}
