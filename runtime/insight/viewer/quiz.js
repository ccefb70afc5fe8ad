// Quiz mode: the next step is hidden, and the reader picks it from what is waiting. The page has no rules of the event
// loop: a verdict only repeats the step's `order` and `couldRun`.
'use strict';

/** One for each digit key. Further choices are for clicking. */
const KEYED_CHOICES = 9;
const RULES = 'In a race, every callback that can come next is a right answer. Steps with only one candidate are skipped.';

/**
 * From best to worst.
 * @type {Verdict[]}
 */
const VERDICTS = ['ran', 'could', 'undecided', 'wrong'];

/**
 * Whether the reader is asked about a waiting callback.
 * @param {Wait} wait
 * @returns {boolean}
 */
function isCandidate(wait) {
  return !wait.internal || wait.steps.length > 0;
}

/**
 * The answers to "which step is the one at `index`?". The right ones are named as they waited, like the others, and
 * all are in source order, so that neither name nor order gives anything away.
 * @param {Explanation} run
 * @param {number} index
 * @param {Wait[]} waiting
 * @returns {Choice[]}
 */
function choicesFor(run, index, waiting) {
  const step = run.steps[index];
  const rivals = step.couldRun ?? [];
  const isDecided = step.order !== 'unknown' && step.couldRunComplete !== false;
  /**
   * @param {Wait} wait
   * @param {Rival} rival
   */
  const isRival = (wait, rival) => wait.id === rival.wait || (rival.step !== null && wait.steps.includes(rival.step));
  /**
   * @param {Wait} wait
   * @returns {Verdict}
   */
  const verdictOn = (wait) => {
    if (wait.steps.includes(index)) return 'ran';
    if (rivals.some((rival) => isRival(wait, rival))) return 'could';
    return isDecided ? 'wrong' : 'undecided';
  };

  /** @type {Choice[]} */
  const choices = waiting.map((wait) => ({ ...wait, family: wait.queue, verdict: verdictOn(wait) }));
  if (!choices.some(({ verdict }) => verdict === 'ran')) choices.push({ ...nameOf(step), family: familyOf(step.kind), verdict: 'ran' });
  for (const rival of rivals.filter((each) => !waiting.some((wait) => isRival(wait, each)))) {
    choices.push({ ...rival, family: rival.step === null ? 'io' : familyOf(run.steps[rival.step].kind), verdict: 'could' });
  }
  choices.sort((one, other) => VERDICTS.indexOf(one.verdict) - VERDICTS.indexOf(other.verdict));
  /** @param {Choice} choice */
  const position = (choice) => `${choice.at ?? '~'} ${keyOf(choice)}`;
  return groupByName(choices).map(({ item }) => item)
    .sort((one, other) => position(one).localeCompare(position(other), 'en', { numeric: true }));
}

/**
 * The first step from `from` on after which there is a real choice, or else the last step.
 * @param {Explanation} run
 * @param {number} from
 * @returns {number}
 */
function firstQuestion(run, from) {
  const { steps, waits } = run;
  /** @type {Wait[]} */
  let waiting = [];
  let joined = 0;
  for (let index = from; index < steps.length - 1; index++) {
    const time = steps[index].endMs;
    for (; joined < waits.length && waits[joined].fromMs <= time; joined++) {
      if (isCandidate(waits[joined])) waiting.push(waits[joined]);
    }
    waiting = waiting.filter((wait) => isDuring(time, wait.fromMs, wait.untilMs));
    // Thousands of callbacks from one line are one choice, so one of them and the one that runs will do.
    const telling = waiting.filter((wait, at) => at === 0 || !isAlike(wait, waiting[0]) || wait.steps.includes(index + 1));
    if (choicesFor(run, index + 1, telling).length > 1) return index;
  }
  return steps.length - 1;
}

/**
 * Scores an answer, unless the reader has seen the step before, and moves on to the next question.
 * @param {Explanation} run
 * @param {View} view
 * @param {Quiz} quiz
 * @param {Choice} choice
 * @returns {Partial<View>}
 */
function answering(run, view, quiz, choice) {
  const step = view.step + 1;
  const counts = step > quiz.seen[view.outcome];
  const asked = quiz.asked + Number(counts && choice.verdict !== 'undecided');
  const right = quiz.right + Number(counts && (choice.verdict === 'ran' || choice.verdict === 'could'));
  return { step: firstQuestion(run, step), quiz: { ...quiz, asked, right }, answered: { step, choice, counts } };
}

/**
 * @param {Explanation} run
 * @param {Answer} answer
 * @param {number} current
 * @returns {(HTMLElement | string | false)[]}
 */
function remarkOn(run, { step, choice, counts }, current) {
  const verdicts = {
    ran: '✓ Right.',
    could: `✓ Right: ${inWords(choice)} can come here too, though it lost the race in this run.`,
    undecided: `Not scored: whether ${inWords(choice)} can come here was not decided.`,
    wrong: `✗ Not ${inWords(choice)}.`,
  };
  return [
    element('b', choice.verdict, verdicts[choice.verdict]),
    ` Step ${formatCount(step + 1)} was ${inWords(nameOf(run.steps[step]))}: ${run.steps[step].why}.`,
    !counts && ' You had seen that step, so this answer does not count.',
    current > step && ` Skipped: ${counted(current - step, 'step')} with only one candidate.`,
  ];
}

/**
 * @param {Explanation} run
 * @param {View} view
 * @param {Navigate} navigate
 */
function drawQuiz(run, view, navigate) {
  const { quiz, step, answered } = view;
  byId('quiz').hidden = quiz === null;
  if (quiz === null) return;

  const isLast = step === run.steps.length - 1;
  const choices = isLast ? [] : choicesFor(run, step + 1, waitsAt(run, run.steps[step].endMs).filter(isCandidate));
  const buttons = choices.map((choice, position) => button('choice', () => navigate(answering(run, view, quiz, choice)),
    position < KEYED_CHOICES && element('kbd', '', String(position + 1)), chip(choice, choice.family)));

  fill('remark', ...(answered ? remarkOn(run, answered, step) : [RULES]));
  fill('score', `${quiz.right} of ${quiz.asked} right`);
  if (choices.length === 1) {
    fill('question', 'Nothing to choose here.');
    fill('choices', button('', () => navigate({ step: firstQuestion(run, step) }), 'Next question'));
  } else {
    fill('question', isLast ? 'That was the last step.' : 'What runs next?');
    fill('choices', ...buttons);
  }
}
