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
  const stop = (name) => element('span', classes({ phase: true, current: name === current }), name);
  const arrow = () => element('span', 'arrow', '›');

  const turn = PHASES_OF_A_TURN.flatMap((name, index) => (index ? [arrow(), stop(name)] : [stop(name)]));
  const inTurn = step.turn > 0 && step.phase !== 'exit';
  coloured(familyOf(step.kind), byId('phases')).replaceChildren(stop('main'), arrow(), stop('first timers'), arrow(),
    element('span', classes({ cycle: true, current: inTurn }), ...turn, element('span', 'arrow', '↺')),
    arrow(), stop('exit'));
  fill('turn', draining && 'draining · ', inTurn && `turn ${formatCount(step.turn)} · `, `at ${formatMs(step.startMs)}`);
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
 * @param {boolean} isNew
 * @returns {HTMLElement}
 */
function waitChip(wait, count, isNew) {
  const node = chip({ ...wait, label: shortLabel(wait.label) }, wait.queue, count);
  node.classList.toggle('internal', wait.internal);
  if (isNew) node.append(element('span', 'new', 'new'));
  return node;
}

/**
 * @param {Explanation} run
 * @param {Wait[]} waits
 * @param {Step} step
 */
function drawQueues(run, waits, step) {
  /** @param {Wait} wait */
  const isNew = (wait) => (birthsIn(run).get(wait.task) ?? 0) > step.startMs;
  fill('queues', ...Object.entries(QUEUE_TITLES).map(([queue, title]) => {
    const queued = waits.filter((wait) => wait.queue === queue);
    queued.sort((one, other) => (one.dueMs ?? 0) - (other.dueMs ?? 0) || one.task - other.task);
    return coloured(queue, element('div', classes({ queue: true, idle: queued.length === 0 }),
      element('h3', '', title, element('span', 'count', formatCount(queued.length))),
      chipList(foldRepeats(queued), (wait, count) => waitChip(wait, count, isNew(wait)), 'empty')));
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
  byId('pool-panel').hidden = jobs.length === 0;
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
  const row = (title, listed) => listed.length > 0 && element('div', `row ${title}`, element('h3', '', title),
    chipList(foldRepeats(listed.map(jobName)), (name, count) => chip(name, 'io', count), 'none'));

  fill('pool',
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
  drawQueues(run, waits, step);
  drawPool(run, step.endMs);
  const holders = groupByName(waits.filter((wait) => wait.holds));
  fill('alive', chipList(holders, (wait, count) => chip(wait, wait.queue, count), 'Nothing.'));
}
