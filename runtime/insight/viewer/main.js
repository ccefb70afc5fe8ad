// The view's state, its link in the address bar, and the buttons and keys that change it.
'use strict';

/** @type {Detours} */
const NO_DETOURS = { place: null, allOutput: false, allLinks: false, answered: null };

/** @type {View} */
const view = { outcome: 0, step: 0, comparedWith: null, stepsCompared: 0, toScale: false, wholeRun: false, quiz: null, ...NO_DETOURS };

const scrubber = /** @type {HTMLInputElement} */ (byId('scrubber'));
const help = /** @type {HTMLDialogElement} */ (byId('help'));

/** Browsers refuse more than a few address changes a second, and a held key makes thirty. */
const LINK_DELAY_MS = 150;
let linkTimer = 0;

/** @returns {Explanation} */
function currentRun() {
  return page.outcomes[view.outcome].explanation;
}

function draw() {
  const run = currentRun();
  const step = run.steps[view.step];
  byId('counter').textContent = `step ${formatCount(view.step + 1)} of ${formatCount(run.steps.length)}`;
  scrubber.max = String(run.steps.length);
  scrubber.value = String(view.step + 1);
  const pressed = {
    'quiz-toggle': view.quiz !== null,
    'compare-toggle': view.comparedWith !== null,
    'scale-toggle': view.toScale,
    'whole-toggle': view.wholeRun,
  };
  for (const [id, on] of Object.entries(pressed)) byId(id).ariaPressed = String(on);
  // The queues stand in the order in which they will run, which is the very thing that the quiz asks for.
  byId('machine').hidden = view.comparedWith !== null || view.quiz !== null;

  drawOutcome(view, navigate);
  drawWhy(run, view, navigate);
  drawQuiz(run, view, navigate);
  drawComparison(view, navigate);
  drawMachine(run, step);
  drawTimeline(run, view, navigate);
  // These two scroll, so they come once the other panels have taken their room.
  drawOutput(run, view, navigate);
  drawSource(run, view, navigate);
}

/** @type {Navigate} */
function navigate(change) {
  Object.assign(view, 'step' in change || 'outcome' in change ? NO_DETOURS : {}, change);
  view.step = Math.max(0, Math.min(view.step, currentRun().steps.length - 1));
  if (view.quiz) view.quiz.seen[view.outcome] = Math.max(view.quiz.seen[view.outcome], view.step);
  keepingFocus(draw);
  clearTimeout(linkTimer);
  linkTimer = setTimeout(writeLink, LINK_DELAY_MS);
}

function writeLink() {
  const link = new URLSearchParams({ step: String(view.step + 1) });
  if (page.outcomes.length > 1) link.set('outcome', page.outcomes[view.outcome].name);
  if (view.comparedWith !== null) link.set('compare', page.outcomes[view.comparedWith].name);
  if (view.quiz) link.set('quiz', 'on');
  if (view.toScale) link.set('scale', 'on');
  if (view.wholeRun) link.set('whole', 'on');
  history.replaceState(null, '', `#${link}`);
}

function followLink() {
  const link = new URLSearchParams(location.hash.slice(1));
  /** @param {string} key */
  const outcomeNamed = (key) => page.outcomes.findIndex((outcome) => outcome.name === link.get(key));
  const outcome = Math.max(0, outcomeNamed('outcome'));
  const other = outcomeNamed('compare');
  const step = Number.parseInt(link.get('step') ?? '', 10);
  navigate({
    ...(other === -1 || other === outcome ? { outcome, comparedWith: null, step: 0 } : comparing(outcome, other)),
    ...(Number.isNaN(step) ? {} : { step: step - 1 }),
    quiz: null,
    toScale: link.has('scale'),
    wholeRun: link.has('whole'),
  });
  if (link.has('quiz')) toggleQuiz();
}

function toggleTheme() {
  const { style } = document.documentElement;
  const dark = style.colorScheme ? style.colorScheme === 'dark' : matchMedia('(prefers-color-scheme: dark)').matches;
  style.colorScheme = dark ? 'light' : 'dark';
}

function toggleComparison() {
  if (page.outcomes.length < 2) return;
  navigate(view.comparedWith === null ? comparing(view.outcome, view.outcome === 0 ? 1 : 0) : { comparedWith: null });
}

function toggleQuiz() {
  if (view.quiz) {
    navigate({ quiz: null });
    return;
  }
  const run = currentRun();
  const quiz = { asked: 0, right: 0, seen: page.outcomes.map(() => 0) };
  navigate({ quiz, comparedWith: null, step: firstQuestion(run, view.step === run.steps.length - 1 ? 0 : view.step) });
}

function goToNextRace() {
  const { steps } = currentRun();
  const later = steps.findIndex((step, index) => step.order === 'race' && index > view.step);
  const step = later === -1 ? steps.findIndex((each) => each.order === 'race') : later;
  if (step !== -1) navigate({ step });
}

/**
 * What the reader can do: the keys that do it, and the id of its button if it has one.
 * @type {{ keys: string[], button?: string, run: () => void }[]}
 */
const ACTIONS = [
  { keys: ['Home'], button: 'first', run: () => navigate({ step: 0 }) },
  // A presenter's remote sends Page Up and Page Down.
  { keys: ['ArrowLeft', 'PageUp'], button: 'previous', run: () => navigate({ step: view.step - 1 }) },
  { keys: ['ArrowRight', 'PageDown'], button: 'next', run: () => navigate({ step: view.step + 1 }) },
  { keys: ['End'], button: 'last', run: () => navigate({ step: Infinity }) },
  { keys: ['ArrowUp'], run: () => navigate({ step: skipRepeats(currentRun().steps, view.step, -1) }) },
  { keys: ['ArrowDown'], run: () => navigate({ step: skipRepeats(currentRun().steps, view.step, 1) }) },
  { keys: ['r'], run: goToNextRace },
  { keys: ['o'], run: () => navigate(switchingTo(view, (view.outcome + 1) % page.outcomes.length)) },
  { keys: ['c'], button: 'compare-toggle', run: toggleComparison },
  { keys: ['q'], button: 'quiz-toggle', run: toggleQuiz },
  { keys: ['t'], button: 'scale-toggle', run: () => navigate({ toScale: !view.toScale }) },
  { keys: ['w'], button: 'whole-toggle', run: () => navigate({ wholeRun: !view.wholeRun }) },
  { keys: ['d'], button: 'theme-toggle', run: toggleTheme },
  { keys: ['?'], button: 'help-toggle', run: () => help.showModal() },
];

/** @param {KeyboardEvent} event */
function onKey(event) {
  if (help.open || event.altKey || event.ctrlKey || event.metaKey) return;
  // A list that has the focus is worked with these two.
  if (event.target instanceof HTMLSelectElement && ['ArrowUp', 'ArrowDown'].includes(event.key)) return;
  const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
  const action = ACTIONS.find(({ keys }) => keys.includes(key));
  if (action) {
    event.preventDefault();
    action.run();
  } else if (view.quiz) {
    byId('choices').querySelectorAll('button')[Number(key) - 1]?.click();
  }
}

for (const action of ACTIONS) {
  if (action.button) byId(action.button).addEventListener('click', action.run);
}
scrubber.addEventListener('input', () => navigate({ step: scrubber.valueAsNumber - 1 }));
addEventListener('keydown', onKey);
addEventListener('hashchange', followLink);
addEventListener('resize', () => keepingFocus(draw));
byId('copy').addEventListener('click', copyReplay);

document.title = `${page.script} · minode explain`;
byId('script').textContent = page.script;
drawSearch();
followLink();
