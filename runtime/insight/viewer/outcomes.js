// The panel above the steps: the outcomes to choose from, how far their search went, and how this one fails and replays.
'use strict';

function drawSearch() {
  const { search, outcomes } = page;
  byId('search-bar').hidden = search === null;
  byId('compare-toggle').hidden = outcomes.length < 2;
  if (search === null) return;

  const effort = `${counted(search.found, 'outcome')} in ${counted(search.schedules, 'schedule')}`;
  const reach = search.complete ? 'there is no other within the slack' : `there may be others: ${search.incompleteBecause.join('; ')}`;
  fill('search',
    element('b', search.complete ? 'complete' : 'incomplete', search.complete ? 'COMPLETE' : 'INCOMPLETE'),
    ` ${effort}, and ${reach}.`,
    search.found > outcomes.length && ` This page holds ${outcomes.length} of them.`);
}

/**
 * @param {View} view
 * @param {Navigate} navigate
 */
function drawOutcome(view, navigate) {
  const { name, note: cause, replay, failure, explanation: run } = page.outcomes[view.outcome];
  fill('outcomes', ...page.outcomes.map((outcome, index) => {
    const fails = outcome.failure !== null;
    const tab = button(classes({ fails }), () => navigate(switchingTo(view, index)), outcome.name, fails && '✗');
    tab.ariaPressed = String(index === view.outcome);
    tab.title = outcome.note;
    return tab;
  }));

  // What sets an outcome apart, and how it ends, would answer the quiz's questions.
  const tells = view.quiz === null;
  const thrower = run.steps.findLastIndex((step) => step.error);
  const error = failure ?? run.steps[thrower]?.error?.message;
  byId('failure').hidden = !tells || view.comparedWith !== null || error === undefined;
  fill('failure', `✗ ${error} `, thrower !== -1 && stepLink(run, thrower, navigate));
  fill('outcome', page.search === null ? 'To run it again in this order:' : element('b', '', `Outcome ${name}`), tells && cause !== '' && `: ${cause}`);
  byId('replay-bar').hidden = replay === null;
  byId('outcome-panel').hidden = replay === null && byId('failure').hidden;
  if (byId('command').textContent !== replay) {
    byId('command').textContent = replay;
    byId('copy').textContent = 'Copy';
  }
}

/** A page that is served over plain HTTP has no clipboard, so the command is selected as well. */
async function copyReplay() {
  const command = byId('command');
  getSelection()?.selectAllChildren(command);
  try {
    await navigator.clipboard.writeText(command.textContent ?? '');
    byId('copy').textContent = 'Copied';
  } catch {
    byId('copy').textContent = 'Press Ctrl-C';
  }
}
