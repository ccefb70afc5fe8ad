// The timeline: lanes for the loop, the processor's samples, the pool's queue and its threads.
'use strict';

/** Around the current step, each one gets about this many times the size of the font. */
const STEP_WIDTH = 9;
const THREAD_LANES = 4;
/** Bars that lie within this share of the width are drawn as one, unless one stands out. */
const FINEST_SHARE = 1 / 400;
const FRAMES_NAMED = 8;

/** How much wider a step and a job are drawn than a gap between events, when the timeline is not to scale. */
const STEP_WEIGHT = 10;
const JOB_WEIGHT = 4;

/**
 * Maps a time to a share of the width, from 0 to 1.
 * @typedef {(time: number) => number} Axis
 */

/**
 * A stretch of time in a lane. One with no end was not over when the run, or what the quiz shows of it, ended.
 * @typedef {{ from: number, until: number | null, standsOut?: boolean, draw: () => HTMLElement }} Bar
 */

/** A scale on which every event gets room, however short: callbacks take microseconds and waits take seconds. */
const evenScaleOf = onceForEachRun(({ steps, jobs }) => {
  /**
   * The room before each event.
   * @type {Map<number | null, number>}
   */
  const weights = new Map();
  for (const job of jobs) weights.set(job.queuedMs, 1).set(job.startedMs, 1).set(job.finishedMs, JOB_WEIGHT);
  for (const step of steps) weights.set(step.startMs, 1).set(step.endMs, STEP_WEIGHT);
  const times = [...weights.keys()].filter((time) => time !== null).sort((one, other) => one - other);
  let width = 0;
  const offsets = times.map((time) => (width += weights.get(time) ?? 0));

  return (/** @type {number} */ time) => {
    let [before, after] = [0, times.length - 1];
    while (after - before > 1) {
      const middle = (before + after) >> 1;
      if (times[middle] <= time) before = middle;
      else after = middle;
    }
    return offsets[before] + (offsets[after] - offsets[before]) * ((time - times[before]) / (times[after] - times[before]));
  };
});

/**
 * Draws the bars of a lane, which are in order of their start. A lane with none in view is left out.
 * @param {string} title
 * @param {Bar[]} bars
 * @param {Axis} axis
 * @returns {HTMLElement | false}
 */
function lane(title, bars, axis) {
  /** @type {{ bar: Bar, left: number, right: number, others: number }[]} */
  const blocks = [];
  for (const bar of bars) {
    const [last, left, right] = [blocks.at(-1), axis(bar.from), axis(bar.until ?? Infinity)];
    if (!bar.standsOut && (right === 0 || left === 1)) continue;
    if (!bar.standsOut && last && right <= Math.max(last.right, last.left + FINEST_SHARE)) last.others++;
    else blocks.push({ bar, left: Math.max(left, last?.right ?? 0), right, others: 0 });
  }
  const track = element('div', 'track');
  for (const { bar, left, right, others } of blocks) {
    const node = bar.draw();
    node.classList.add('block');
    node.style.left = `min(${left * 100}%, 100% - 3px)`;
    node.style.width = `${(right - left) * 100}%`;
    const duration = bar.until === null ? 'not over yet' : formatMs(bar.until - bar.from);
    node.title = `${duration}: ${node.title}${others ? `\nand ${formatCount(others)} more here` : ''}`;
    track.append(node);
  }
  return blocks.length > 0 && element('div', 'lane', element('span', 'title', title), track);
}

/**
 * @param {string} className
 * @param {string} text
 * @param {string} title
 * @returns {HTMLElement}
 */
function plainBlock(className, text, title) {
  const node = element('span', className, text);
  node.title = title;
  return node;
}

/**
 * @param {Explanation} run
 * @param {number} index
 * @param {View} view
 * @param {Navigate} navigate
 * @returns {Bar}
 */
function stepBar(run, index, view, navigate) {
  const step = run.steps[index];
  const draw = () => {
    const node = button(classes({ current: index === view.step, future: index > view.step }), () => navigate({ step: index }),
      (step.error !== undefined || step.order === 'race') && element('b', 'mark', step.error ? '✗' : '?'),
      `${formatCount(index + 1)} ${shortLabel(step.label)}`);
    node.title = `step ${formatCount(index + 1)}, ${inWords(nameOf(step))}`;
    return coloured(familyOf(step.kind), node);
  };
  return { from: step.startMs, until: step.endMs, standsOut: index === view.step, draw };
}

/**
 * The user's innermost function that has a name, or else their line, or else whatever ran.
 * @param {Frame[]} stack
 * @returns {string}
 */
function nameOfStack(stack) {
  const own = stack.filter((frame) => frame.own);
  return own.find((frame) => frame.name !== '')?.name ?? own.at(0)?.at ?? stack.at(0)?.name ?? '';
}

/**
 * The samples, each with its stack in the tooltip.
 * @param {Explanation} run
 * @param {number} from
 * @param {number} until
 * @returns {Bar[]}
 */
function sampleBars(run, from, until) {
  /** @type {{ from: number, until: number, stack: Frame[], name: string }[]} */
  const stretches = [];
  for (const sample of samplesDuring(run, from, until)) {
    const [last, name] = [stretches.at(-1), nameOfStack(sample.stack)];
    if (last?.name === name && sample.from - last.until < 0.001) last.until = sample.until;
    else stretches.push({ ...sample, name });
  }
  return stretches.map(({ stack, name, ...span }) => {
    const frames = () => stack.slice(0, FRAMES_NAMED).map((frame) => `\n  ${frame.name} ${frame.at ?? ''}`).join('');
    return { ...span, draw: () => plainBlock('sample', name, `${name}, first seen in${frames()}`) };
  });
}

/**
 * The lanes of the pool's queue and of the threads that had work, as far as they are known at `horizon`.
 * @param {Explanation} run
 * @param {number} horizon
 * @returns {[string, Bar[]][]}
 */
function poolBars(run, horizon) {
  /** @param {number | null} time */
  const known = (time) => (time !== null && time <= horizon ? time : null);
  /**
   * @param {Job} job
   * @param {'waiting' | 'job'} kind
   * @param {number | null} from
   * @param {number | null} until
   * @returns {Bar[]}
   */
  const bar = (job, kind, from, until) => {
    const draw = () => plainBlock(kind, job.label, `${inWords(jobName(job))}${kind === 'waiting' ? ' waits for a thread' : ''}`);
    return from === null || from > horizon ? [] : [{ from, until: known(until), draw }];
  };
  const byThread = Map.groupBy(run.jobs, (job) => Math.min(job.thread ?? 0, THREAD_LANES - 1));
  /** @type {[string, Bar[]][]} */
  const threads = [...byThread].sort(([one], [other]) => one - other).map(([thread, jobs]) => [
    thread === THREAD_LANES - 1 && run.threads > THREAD_LANES ? `threads ${THREAD_LANES}–${run.threads}` : `thread ${thread + 1}`,
    jobs.flatMap((job) => bar(job, 'job', job.startedMs, job.finishedMs)).sort((one, other) => one.from - other.from),
  ]);
  return [['waiting', run.jobs.flatMap((job) => bar(job, 'waiting', job.queuedMs, job.startedMs))], ...threads];
}

/**
 * @param {Explanation} run
 * @param {View} view
 * @param {Navigate} navigate
 */
function drawTimeline(run, view, navigate) {
  const known = view.quiz ? view.step + 1 : run.steps.length;
  const panel = byId('timeline');
  const fitting = Math.max(3, Math.floor(panel.clientWidth / Number.parseFloat(getComputedStyle(panel).fontSize) / STEP_WIDTH) - 1);
  const count = view.wholeRun ? known : Math.min(fitting, known);
  const first = Math.max(0, Math.min(view.step - Math.floor(count / 2), known - count));
  const [from, until] = [run.steps[first].startMs, run.steps[first + count - 1].endMs];

  const scale = view.toScale ? (/** @type {number} */ time) => time : evenScaleOf(run);
  const [start, width] = [scale(from), scale(until) - scale(from)];
  /** @type {Axis} */
  const axis = (time) => (scale(Math.min(Math.max(time, from), until)) - start) / width;

  const steps = Array.from({ length: count }, (_, offset) => stepBar(run, first + offset, view, navigate));
  /** @type {[string, Bar[]][]} */
  const others = [['cpu', sampleBars(run, from, until)], ...poolBars(run, view.quiz ? until : Infinity)];
  fill('timeline', lane('loop', steps, axis), ...others.map(([title, bars]) => lane(title, bars, axis)));
  fill('span', `${formatMs(from)} to ${formatMs(until)}`);
}
