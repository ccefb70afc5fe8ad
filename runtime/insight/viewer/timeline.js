// The timeline: one lane for the loop, one for the pool's queue and one for each thread, around the current step.
'use strict';

const STEPS_IN_WINDOW = 14;
const JOBS_IN_WINDOW = 300;
const THREAD_LANES = 4;

/** How much wider a step and a job are drawn than a gap between events, when the timeline is not to scale. */
const STEP_WEIGHT = 10;
const JOB_WEIGHT = 4;

/**
 * Maps a time to a share of the width, from 0 to 1.
 * @typedef {(time: number) => number} Axis
 */

/**
 * An axis on which every event gets room, however short: callbacks take microseconds and waits take seconds.
 * @param {Step[]} steps
 * @param {Job[]} jobs
 * @param {(time: number | null) => number} clamp
 * @returns {Axis}
 */
function evenAxis(steps, jobs, clamp) {
  /**
   * The room before each event.
   * @type {Map<number, number>}
   */
  const weights = new Map();
  for (const job of jobs) weights.set(clamp(job.queuedMs), 1).set(clamp(job.startedMs), 1).set(clamp(job.finishedMs), JOB_WEIGHT);
  for (const step of steps) weights.set(step.startMs, 1).set(step.endMs, STEP_WEIGHT);
  /** @type {Map<number, number>} */
  const offsets = new Map();
  let width = 0;
  for (const [time, weight] of [...weights].sort(([one], [other]) => one - other)) {
    if (offsets.size > 0) width += weight;
    offsets.set(time, width);
  }
  return (time) => (offsets.get(time) ?? 0) / width;
}

/**
 * @param {HTMLElement} node
 * @param {Axis} axis
 * @param {number} from
 * @param {number} until
 * @returns {HTMLElement}
 */
function placeOn(node, axis, from, until) {
  node.style.left = `${axis(from) * 100}%`;
  node.style.width = `${(axis(until) - axis(from)) * 100}%`;
  node.title = `${node.textContent} (${formatMs(until - from)})`;
  return node;
}

/**
 * @param {string} title
 * @param {HTMLElement[]} blocks
 * @returns {HTMLElement}
 */
function lane(title, blocks) {
  return element('div', 'lane', element('span', 'title', title), element('div', 'track', ...blocks));
}

/**
 * The pool's lanes.
 * @param {Job[]} jobs
 * @param {number} threads
 * @param {Axis} axis
 * @param {(time: number | null) => number} clamp
 * @returns {HTMLElement[]}
 */
function poolLanes(jobs, threads, axis, clamp) {
  /**
   * @param {Job} job
   * @param {string} className
   * @param {number | null} from
   * @param {number | null} until
   * @returns {HTMLElement[]}
   */
  const block = (job, className, from, until) => {
    if (clamp(from) === clamp(until)) return [];
    return [placeOn(element('span', className, job.label), axis, clamp(from), clamp(until))];
  };
  // The oldest job is drawn last, on top, so that the lane reads as the head of the queue.
  const waiting = lane('waiting', jobs.toReversed().flatMap((job) => block(job, 'block waiting', job.queuedMs, job.startedMs)));
  const lanes = Math.min(threads, THREAD_LANES);
  const working = Array.from({ length: lanes }, (_, index) => {
    const isOverflow = index === lanes - 1 && threads > lanes;
    const own = jobs.filter((job) => job.thread !== null && Math.min(job.thread, lanes - 1) === index);
    const title = isOverflow ? `threads ${lanes}–${threads}` : `thread ${index + 1}`;
    return lane(title, own.flatMap((job) => block(job, 'block job', job.startedMs, job.finishedMs)));
  });
  return [waiting, ...working];
}

/**
 * @param {Explanation} run
 * @param {View} view
 * @param {Navigate} navigate
 */
function drawTimeline(run, view, navigate) {
  const known = view.quiz ? view.step + 1 : run.steps.length;
  const first = Math.max(0, Math.min(view.step - STEPS_IN_WINDOW / 2, known - STEPS_IN_WINDOW));
  const steps = run.steps.slice(first, Math.min(first + STEPS_IN_WINDOW, known));
  const from = steps[0].startMs;
  const until = steps[steps.length - 1].endMs;
  /** @param {number | null} time */
  const clamp = (time) => Math.min(Math.max(time ?? until, from), until);

  const inWindow = run.jobs.filter((job) => job.queuedMs < until && clamp(job.finishedMs) > from);
  const jobs = inWindow.slice(0, JOBS_IN_WINDOW);
  /** @type {Axis} */
  const axis = view.toScale ? (time) => (time - from) / (until - from) : evenAxis(steps, jobs, clamp);

  const blocks = steps.map((step, offset) => {
    const index = first + offset;
    const className = classes({ block: true, current: index === view.step, future: index > view.step });
    const node = button(className, () => navigate({ step: index }),
      step.race && element('b', 'race-mark', '?'), `${formatCount(index + 1)} ${shortLabel(step.label)}`);
    node.dataset.family = familyOf(step.kind);
    return placeOn(node, axis, step.startMs, step.endMs);
  });
  const pool = run.jobs.length ? poolLanes(jobs, run.threads, axis, clamp) : [];
  byId('timeline').replaceChildren(lane('loop', blocks), ...pool);

  const cut = inWindow.length > jobs.length ? `, the first ${jobs.length} jobs` : '';
  byId('span').textContent = `${formatMs(from)} to ${formatMs(until)}${cut}`;
}
