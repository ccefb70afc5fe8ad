// Several outcomes of one script: the switcher, and two of them side by side where they first differ.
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
  return { outcome, comparedWith, step: Math.max(0, forkBetween(outcome, comparedWith)), quiz: null };
}

/**
 * The view that shows another outcome. A comparison carries on against the one that was left.
 * @param {View} view
 * @param {number} outcome
 * @returns {Partial<View>}
 */
function switchingTo(view, outcome) {
  if (view.comparedWith === null || outcome === view.outcome) return { outcome };
  return comparing(outcome, view.comparedWith === outcome ? view.outcome : view.comparedWith);
}

/**
 * @param {number} selected
 * @param {(index: number) => void} select
 * @param {number} [leftOut]
 * @returns {HTMLElement[]}
 */
function outcomeTabs(selected, select, leftOut) {
  const tabs = page.outcomes.map((outcome, index) => {
    const tab = button(classes({ fails: outcome.failure !== null }), () => select(index), outcome.name, outcome.failure !== null && ' ✗');
    tab.setAttribute('aria-pressed', String(index === selected));
    tab.title = outcome.note;
    return tab;
  });
  return tabs.filter((_, index) => index !== leftOut);
}

/**
 * @param {View} view
 * @param {Navigate} navigate
 */
function drawOutcomes(view, navigate) {
  const several = page.outcomes.length > 1;
  byId('compare-toggle').hidden = !several;
  if (!several) return;
  const tabs = outcomeTabs(view.outcome, (index) => navigate(switchingTo(view, index)));
  byId('outcomes').replaceChildren(element('small', '', 'outcome'), ...tabs);
}

/**
 * One side of the comparison.
 * @param {Outcome} outcome
 * @param {number} fork
 * @param {(step: number) => void} open
 * @returns {HTMLElement}
 */
function branch(outcome, fork, open) {
  const first = Math.max(0, fork - SHARED_STEPS_SHOWN);
  const { steps, ending } = outcome.explanation;
  const rows = steps.slice(first, fork + DIFFERING_STEPS_SHOWN).map((step, offset) => {
    const index = first + offset;
    return button(classes({ line: true, shared: index < fork, fork: index === fork }), () => open(index),
      element('span', 'number', formatCount(index + 1)), stepChip(step),
      element('span', 'printed', linesOf(step.printed).join(' ⏎ ')),
      index === fork && element('small', '', `${whenOf(step)}: ${step.why}`));
  });
  return element('div', 'branch',
    element('h3', '', `Outcome ${outcome.name}`, outcome.failure !== null && element('span', 'fails', ' ✗ fails')),
    element('p', '', outcome.note),
    ...rows,
    element('p', 'empty', ending),
    outcome.replay !== null && element('code', '', outcome.replay));
}

/**
 * @param {View} view
 * @param {Navigate} navigate
 */
function drawComparison(view, navigate) {
  const { outcome: ours, comparedWith: theirs } = view;
  byId('machine').hidden = theirs !== null;
  byId('compare').hidden = theirs === null;
  if (theirs === null) return;

  const fork = forkBetween(ours, theirs);
  const title = fork === -1 ? 'The same callbacks in the same order' : `First difference: step ${formatCount(fork + 1)}`;
  /**
   * @param {number} outcome
   * @param {number} other
   */
  const side = (outcome, other) => branch(page.outcomes[outcome], Math.max(0, fork),
    (step) => navigate({ outcome, comparedWith: other, step }));
  const sides = [side(ours, theirs), side(theirs, ours)];
  byId('compare').replaceChildren(
    element('h2', '', title, element('small', 'legend', 'against'),
      ...outcomeTabs(theirs, (index) => navigate(comparing(ours, index)), ours)),
    element('div', 'branches scroll', ...(ours < theirs ? sides : sides.reverse())));
}
