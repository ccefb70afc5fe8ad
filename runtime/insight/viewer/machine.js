// The runtime's state as a step ends: the loop's phase, the queues, the pool and what holds the process.
'use strict';

/** @type {Phase[]} */
const PHASES_OF_A_TURN = ['pending', 'poll', 'check', 'close', 'timers'];

/** @type {Partial<Record<QueueName, string>>} */
const QUEUE_TITLES = { ticks: 'Ticks', microtasks: 'Microtasks', timers: 'Timers', immediates: 'Immediates' };

const GROUPS_SHOWN = 12;
const THREADS_SHOWN = 16;

/** @param {Step} step */
function drawPhases(step) {
  const current = step.phase === 'timers' && step.turn === 0 ? 'first timers' : step.phase;
  const draining = step.kind === 'tick' || step.kind === 'microtask';
  /** @param {string} name */
  const stop = (name) => element('span', classes({ phase: true, current: name === current }), name,
    name === current && draining && element('small', '', 'draining'));
  const arrow = () => element('span', 'arrow', '›');

  const turn = PHASES_OF_A_TURN.flatMap((name, index) => (index ? [arrow(), stop(name)] : [stop(name)]));
  const inTurn = step.turn > 0 && step.phase !== 'exit';
  const panel = byId('phases');
  panel.dataset.family = familyOf(step.kind);
  panel.replaceChildren(stop('main'), arrow(), stop('first timers'), arrow(),
    element('span', classes({ cycle: true, current: inTurn }), ...turn, element('span', 'arrow', '↺')),
    arrow(), stop('exit'));
  byId('turn').textContent = `${inTurn ? `turn ${formatCount(step.turn)} · ` : ''}at ${formatMs(step.startMs)}`;
}

/**
 * Draws the first groups and counts the rest.
 * @template T
 * @param {{ item: T, count: number }[]} groups
 * @param {(item: T, count: number) => HTMLElement} draw
 * @param {string} whenEmpty
 * @returns {HTMLElement}
 */
function chipList(groups, draw, whenEmpty) {
  const hidden = groups.slice(GROUPS_SHOWN).reduce((sum, group) => sum + group.count, 0);
  return element('div', 'chips',
    ...groups.slice(0, GROUPS_SHOWN).map((group) => draw(group.item, group.count)),
    hidden > 0 && element('span', 'empty', `and ${formatCount(hidden)} more`),
    groups.length === 0 && element('span', 'empty', whenEmpty));
}

/**
 * @param {Wait} wait
 * @param {number} count
 * @param {Step} step
 * @returns {HTMLElement}
 */
function waitChip(wait, count, step) {
  const node = chip({ label: shortLabel(wait.label), at: wait.at }, wait.queue, count);
  node.classList.toggle('internal', wait.internal);
  if (wait.delayMs !== undefined) node.append(element('span', 'place', `· ${formatMs(wait.delayMs)}`));
  if (wait.fromMs > step.startMs) node.append(element('span', 'new', 'new'));
  return node;
}

/**
 * @param {Wait[]} waits
 * @param {Step} step
 */
function drawQueues(waits, step) {
  /** @param {Wait} wait */
  const deadline = (wait) => wait.fromMs + (wait.delayMs ?? 0);
  byId('queues').replaceChildren(...Object.entries(QUEUE_TITLES).map(([queue, title]) => {
    const queued = waits.filter((wait) => wait.queue === queue);
    if (queue === 'timers') queued.sort((one, other) => deadline(one) - deadline(other));
    const column = element('div', 'queue',
      element('h3', '', title, element('span', 'count', formatCount(queued.length))),
      chipList(foldRepeats(queued), (wait, count) => waitChip(wait, count, step), 'empty'));
    column.dataset.family = queue;
    return column;
  }));
}

/**
 * @param {Job} job
 * @returns {Named}
 */
function jobName(job) {
  const isWholeCall = job.call.endsWith(job.label);
  return { label: isWholeCall ? job.call : `${job.call} › ${job.label}`, at: job.at };
}

/**
 * @param {Explanation} run
 * @param {number} time
 */
function drawPool(run, time) {
  const jobs = run.jobs.filter((job) => isDuring(time, job.queuedMs, job.deliveredMs));
  if (!run.jobs.length || run.jobs[0].queuedMs > time) {
    byId('pool').replaceChildren(element('p', 'empty', 'Not started: its threads appear with the first job.'));
    return;
  }

  const working = jobs.filter((job) => isDuring(time, job.startedMs, job.finishedMs));
  const threads = Array.from({ length: Math.min(run.threads, THREADS_SHOWN) }, (_, thread) => {
    const job = working.find((each) => each.thread === thread);
    return element('div', 'thread', element('span', 'number', String(thread + 1)),
      job ? chip(jobName(job), 'io') : element('span', 'empty', 'idle'));
  });
  /**
   * @param {string} title
   * @param {Job[]} listed
   */
  const row = (title, listed) => element('div', `row ${title}`, element('h3', '', title),
    chipList(foldRepeats(listed.map(jobName)), (name, count) => chip(name, 'io', count), 'none'));

  byId('pool').replaceChildren(
    element('div', 'threads', ...threads,
      run.threads > THREADS_SHOWN && element('span', 'empty', `${working.length} of ${run.threads} threads busy`)),
    row('waiting', jobs.filter((job) => isDuring(time, job.queuedMs, job.startedMs))),
    row('done', jobs.filter((job) => isDuring(time, job.finishedMs, job.deliveredMs))));
}

/**
 * @param {Explanation} run
 * @param {Step} step
 */
function drawMachine(run, step) {
  const waits = waitsAt(run, step.endMs);
  drawPhases(step);
  drawQueues(waits, step);
  drawPool(run, step.endMs);
  const holders = groupByName(waits.filter((wait) => wait.holds));
  byId('alive').replaceChildren(chipList(holders, (wait, count) => chip(wait, wait.queue, count), 'Nothing.'));
}
