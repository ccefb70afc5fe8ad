// The panels that tell the run in words: why this step is now, and what has been printed.
'use strict';

const OUTPUT_LINES_SHOWN = 200;
const RACES_SHOWN = 2;
const COLOUR_CODE = /\x1b\[[\d;]*m/g;

/**
 * A callback's name and line, in its family's colour.
 * @param {Named} name
 * @param {string} family
 * @param {number} [count]
 * @returns {HTMLElement}
 */
function chip(name, family, count = 1) {
  const node = element('span', 'chip',
    count > 1 && element('b', '', `${formatCount(count)} ×`),
    element('span', 'label', name.label),
    name.at !== null && element('span', 'place', shortPlace(name.at)));
  node.dataset.family = family;
  node.title = `${name.label} ${name.at ?? ''}`;
  return node;
}

/**
 * @param {Step} step
 * @returns {HTMLElement}
 */
function stepChip(step) {
  return chip(step.kind === 'script' ? { label: page.script, at: null } : nameOf(step), familyOf(step.kind));
}

/**
 * @param {number} index
 * @param {Navigate} navigate
 * @returns {HTMLElement}
 */
function stepLink(index, navigate) {
  return button('link', () => navigate({ step: index }), `step ${formatCount(index + 1)}`);
}

/**
 * Says how firm the step's place is. Where I/O has a say, it holds only as long as that I/O is reasonably prompt.
 * @param {Explanation} run
 * @param {Step} step
 * @returns {HTMLElement}
 */
function badge(run, step) {
  if (step.race) return element('span', 'badge race', '? A race');
  const family = familyOf(step.kind);
  const besideIo = family === 'timers' && waitsAt(run, step.startMs).some((wait) => wait.queue === 'io');
  if (family === 'io' || besideIo || step.kind === 'output') return element('span', 'badge likely', 'No close race');
  return element('span', 'badge', '✓ Guaranteed');
}

/**
 * @param {Explanation} run
 * @param {View} view
 * @param {Navigate} navigate
 */
function drawWhy(run, view, navigate) {
  const step = run.steps[view.step];
  // A race with a later step would give a quiz's answer away.
  const races = run.races.filter((race) => race.second === view.step || (race.first === view.step && !view.quiz));
  const notes = races.slice(0, RACES_SHOWN).map((race) => {
    const other = race.first === view.step ? race.second : race.first;
    return element('span', '', 'Races with ', stepLink(other, navigate), `: ${race.why}.`);
  });
  if (step.cause !== null) notes.unshift(element('span', '', 'Caused by ', stepLink(step.cause, navigate), '.'));

  const panel = byId('why');
  panel.dataset.family = familyOf(step.kind);
  panel.replaceChildren(
    element('div', 'who', element('small', '', whenOf(step)), stepChip(step)),
    element('div', 'reason', element('p', '', step.why), element('small', '', ...notes)),
    badge(run, step));
}

/**
 * @param {string} printed
 * @returns {string[]}
 */
function linesOf(printed) {
  return printed === '' ? [] : printed.replace(COLOUR_CODE, '').replace(/\n$/, '').split('\n');
}

/**
 * @param {Explanation} run
 * @param {View} view
 * @param {Navigate} navigate
 */
function drawOutput(run, view, navigate) {
  /** @type {HTMLElement[]} */
  const rows = [];
  for (let step = view.step; step >= 0 && rows.length < OUTPUT_LINES_SHOWN; step--) {
    if (run.steps[step].printed === '') continue;
    const lines = linesOf(run.steps[step].printed).slice(rows.length - OUTPUT_LINES_SHOWN);
    rows.unshift(...lines.map((line) => {
      const row = button(classes({ line: true, current: step === view.step }), () => navigate({ step }),
        element('span', 'number', formatCount(step + 1)), element('span', '', line));
      row.dataset.family = familyOf(run.steps[step].kind);
      return row;
    }));
  }
  if (rows.length === 0) rows.push(element('p', 'empty', 'Nothing yet.'));
  else if (rows.length === OUTPUT_LINES_SHOWN) rows.unshift(element('p', 'empty', `The last ${rows.length} lines.`));

  const panel = byId('output');
  panel.replaceChildren(...rows);
  panel.scrollTop = panel.scrollHeight;
  byId('ending').textContent = view.step === run.steps.length - 1 ? run.ending : '';
}
