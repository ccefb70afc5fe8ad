// Two outcomes of one script side by side, from where they first differ.
'use strict';

const SHARED_STEPS_SHOWN = 2;
const DIFFERING_STEPS_SHOWN = 8;

/**
 * Where the outcome at `index` parts from the one at `otherIndex`.
 * @param {number} index
 * @param {number} otherIndex
 * @returns {number}
 */
function forkBetween(index, otherIndex) {
  return firstDifference(page.outcomes[index].explanation.steps, page.outcomes[otherIndex].explanation.steps);
}

/**
 * The view that compares two outcomes, standing at their first difference.
 * @param {number} outcome
 * @param {number} comparedWith
 * @returns {Partial<View>}
 */
function comparing(outcome, comparedWith) {
  const step = Math.max(0, forkBetween(outcome, comparedWith));
  return { outcome, comparedWith, step, stepsCompared: DIFFERING_STEPS_SHOWN, quiz: null };
}

/**
 * The view that shows another outcome. A comparison carries on against the one that was left.
 * @param {View} view
 * @param {number} outcome
 * @returns {Partial<View>}
 */
function switchingTo(view, outcome) {
  if (outcome === view.outcome) return {};
  if (view.comparedWith === null) return view.quiz ? { outcome, step: firstQuestion(page.outcomes[outcome].explanation, 0) } : { outcome };
  return comparing(outcome, view.comparedWith === outcome ? view.outcome : view.comparedWith);
}

/**
 * One side of the comparison.
 * @param {number} side
 * @param {number} other
 * @param {View} view
 * @param {Navigate} navigate
 * @returns {HTMLElement}
 */
function branch(side, other, view, navigate) {
  const { name, note: cause, failure, explanation: run } = page.outcomes[side];
  const fork = forkBetween(side, other);
  const first = Math.max(0, fork - SHARED_STEPS_SHOWN);
  const rows = run.steps.slice(first, Math.max(0, fork) + view.stepsCompared).map((step, offset) => {
    const index = first + offset;
    const current = side === view.outcome && index === view.step;
    const row = button(classes({ line: true, shared: index < fork, fork: index === fork, current }),
      () => navigate({ outcome: side, comparedWith: other, step: index }),
      element('span', 'number', formatCount(index + 1)), stepChip(run, index),
      element('span', 'printed', excerptOf(step.printed)),
      step.error !== undefined && element('small', 'fails', `✗ ${step.error.message}`),
      index === fork && element('small', '', `${whenOf(step)}: ${step.why}`));
    row.ariaLabel = `Outcome ${name}, step ${index + 1}`;
    return row;
  });
  const later = run.steps.length - first - rows.length;
  return element('div', 'branch',
    element('div', '',
      element('h3', '', `Outcome ${name}`, failure !== null && element('span', 'fails', ' ✗ fails')),
      element('p', 'cause', cause),
      failure !== null && element('p', 'error', failure)),
    element('div', 'rows',
      first > 0 && element('p', 'empty', `${counted(first, 'earlier step')} left out, the same in both`),
      ...rows,
      later > 0 && button('link', () => navigate({ stepsCompared: view.stepsCompared * 4 }), `${counted(later, 'later step')} left out: show more`),
      element('p', 'empty', run.ending)));
}

/**
 * @param {View} view
 * @param {Navigate} navigate
 */
function drawComparison(view, navigate) {
  const { outcome: ours, comparedWith: theirs } = view;
  byId('compare').hidden = theirs === null;
  if (theirs === null) return;

  const fork = forkBetween(ours, theirs);
  const others = page.outcomes.flatMap(({ name, failure }, index) => (
    index === ours ? [] : { value: String(index), text: failure === null ? name : `${name} ✗` }));
  fill('compare-title',
    fork === -1 ? 'The same steps in the same order' : `First difference: step ${formatCount(fork + 1)}`,
    element('small', 'legend', 'against'),
    dropDown('Compare with', others, String(theirs), (index) => navigate(comparing(ours, Number(index)))));
  const [left, right] = [Math.min(ours, theirs), Math.max(ours, theirs)];
  fill('branches', branch(left, right, view, navigate), branch(right, left, view, navigate));
}
