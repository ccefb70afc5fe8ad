// Quiz mode: the next step is hidden, and the reader picks it from what is waiting.
'use strict';

/** One for each digit key. */
const MAX_CHOICES = 9;

/**
 * Everything that could run next, in source order so that the order gives nothing away.
 * @param {Explanation} run
 * @param {number} index
 * @returns {(Named & { family: string })[]}
 */
function choicesAfter(run, index) {
  const next = run.steps[index + 1];
  const waiting = waitsAt(run, run.steps[index].endMs).filter((wait) => !wait.internal);
  const candidates = [
    { ...nameOf(next), family: familyOf(next.kind) },
    ...waiting.map(({ label, at, queue }) => ({ label, at, family: queue })),
  ];
  const choices = groupByName(candidates).slice(0, MAX_CHOICES).map((group) => group.item);
  return choices.sort((one, other) => (one.at ?? '').localeCompare(other.at ?? '', 'en', { numeric: true }));
}

/**
 * Scores an answer. One that loses only a race is as right as the one that won it.
 * @param {Explanation} run
 * @param {number} index The step that did run.
 * @param {Named} answer
 * @param {Score} score
 * @returns {Score}
 */
function judge(run, index, answer, score) {
  const exact = sameName(answer, nameOf(run.steps[index]));
  const rival = run.races.some((race) => race.first === index && sameName(answer, nameOf(run.steps[race.second])));
  const answered = `${answer.label} ${shortPlace(answer.at)}`;
  let remark = `✗ Not ${answered}; the reason is above.`;
  if (exact) remark = '✓ Right.';
  else if (rival) remark = `✓ ${answered} can come first too; it lost the race in this run.`;
  return { asked: score.asked + 1, right: score.right + Number(exact || rival), remark };
}

/**
 * @param {Explanation} run
 * @param {View} view
 * @param {Navigate} navigate
 */
function drawQuiz(run, view, navigate) {
  const panel = byId('quiz');
  const score = view.quiz;
  panel.hidden = !score;
  if (!score) return;

  const next = view.step + 1;
  const finished = next === run.steps.length;
  const choices = finished ? [] : choicesAfter(run, view.step).map((choice, position) => {
    const answer = () => navigate({ step: next, quiz: judge(run, next, choice, score) });
    return button('choice', answer, element('kbd', '', String(position + 1)), chip(choice, choice.family));
  });
  panel.replaceChildren(
    element('strong', '', finished ? 'That was the last step.' : 'What runs next?'),
    ...choices,
    element('span', 'remark', score.remark),
    element('span', 'score', `${score.right} of ${score.asked} right`));
}
