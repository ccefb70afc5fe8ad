// The panel that tells a step in words: what ran, why now, how firm its place is, and what came of it.
'use strict';

const LINKS_SHOWN = 4;
/** "All" has its limit too, since one step may cause a million. */
const MOST_LINKS = 1000;

const BADGES = {
  guaranteed: { text: '✓ Guaranteed', title: 'After the steps before it, nothing else could have run here.' },
  race: { text: '? A race', title: 'Something else could have run here.' },
  unknown: { text: 'Order unknown', title: 'It was not decided whether anything else could have run here.' },
};

/**
 * A callback's name and line, in its family's colour.
 * @param {Named & { delayMs?: number }} name
 * @param {string} family
 * @param {number} [count]
 * @returns {HTMLElement}
 */
function chip(name, family, count = 1) {
  return coloured(family, element('span', 'chip',
    count > 1 && element('b', '', `${formatCount(count)} ×`),
    element('span', 'label', name.label),
    name.at !== null && element('span', 'place', shortPlace(name.at)),
    name.delayMs !== undefined && element('span', 'place delay', `${formatCount(name.delayMs)} ms`)));
}

/**
 * @param {Explanation} run
 * @param {number} index
 * @returns {HTMLElement}
 */
function stepChip(run, index) {
  const step = run.steps[index];
  const node = chip(step.kind === 'script' ? { label: page.script, at: null } : nameOf(step), familyOf(step.kind));
  const number = callNumbersIn(run).get(index);
  if (number) node.append(element('span', 'place', `#${formatCount(number)}`));
  return node;
}

/**
 * @param {Named} name
 * @returns {string}
 */
function inWords({ label, at }) {
  return `${label} ${shortPlace(at)}`.trim();
}

/**
 * @param {Explanation} run
 * @param {number} index
 * @param {Navigate} navigate
 * @returns {HTMLElement}
 */
function stepLink(run, index, navigate) {
  const step = run.steps[index];
  const name = step.kind === 'script' ? page.script : inWords(nameOf(step));
  return button('link', () => navigate({ step: index }), `step ${formatCount(index + 1)} (${name})`);
}

/**
 * @param {Place} place
 * @param {Navigate} navigate
 * @returns {HTMLElement}
 */
function placeLink(place, navigate) {
  return button('link', () => navigate({ place }), place);
}

/**
 * A phrase that ends in a list, or nothing if the list is empty.
 * @param {string} opening
 * @param {(Node | string)[]} items
 * @returns {HTMLElement | false}
 */
function note(opening, items) {
  return items.length > 0 && element('span', 'note', `${opening} `, ...items.flatMap((item, index) => (index ? [', ', item] : [item])));
}

/**
 * Links to the step's code.
 * @param {Explanation} run
 * @param {Step} step
 * @param {Navigate} navigate
 * @returns {(HTMLElement | false)[]}
 */
function codeNotes(run, step, navigate) {
  /**
   * @param {string} opening
   * @param {Place | null | undefined} place
   */
  const at = (opening, place) => note(opening, place ? [placeLink(place, navigate)] : []);
  const [hottest] = timeByLine(run, step);
  const origin = [
    at(`Ran ${step.function ?? 'the function'} at`, step.ranAt),
    step.scheduledAt !== step.ranAt && at('Queued at', step.scheduledAt),
    at('Through', step.via),
  ];
  return [...(step.kind === 'script' ? [] : origin), hottest !== undefined && at(`Spent ${formatMs(hottest[1])} at`, hottest[0])];
}

/**
 * Links to what the step caused, and to what could have run in its place.
 * @param {Explanation} run
 * @param {View} view
 * @param {Navigate} navigate
 * @returns {(HTMLElement | false)[]}
 */
function futureNotes(run, view, navigate) {
  const step = run.steps[view.step];
  /**
   * @template T
   * @param {T[]} items
   * @param {(item: T) => Node | string} draw
   */
  const some = (items, draw) => {
    const shown = items.slice(0, view.allLinks ? MOST_LINKS : LINKS_SHOWN).map(draw);
    const rest = `and ${formatCount(items.length - shown.length)} more`;
    if (items.length === shown.length) return shown;
    return [...shown, view.allLinks ? rest : button('link', () => navigate({ allLinks: true }), rest)];
  };
  const rivals = some(step.couldRun ?? [], (rival) => (rival.step === null ? inWords(rival) : stepLink(run, rival.step, navigate)));
  return [
    note('Leads to', some(effectsIn(run).get(view.step) ?? [], (index) => stepLink(run, index, navigate))),
    note('Could have run here instead:', step.couldRunComplete === false ? [...rivals, 'and perhaps others'] : rivals),
  ];
}

/**
 * @param {Explanation} run
 * @param {View} view
 * @param {Navigate} navigate
 */
function drawWhy(run, view, navigate) {
  const step = run.steps[view.step];
  const badge = element('span', `badge ${step.order}`, BADGES[step.order].text);
  badge.title = BADGES[step.order].title;

  coloured(familyOf(step.kind), byId('why'));
  fill('why',
    element('div', 'who', element('small', '', whenOf(step)), stepChip(run, view.step)),
    element('div', 'reason', element('p', '', step.why), element('small', 'notes',
      ...codeNotes(run, step, navigate),
      note('Caused by', step.cause === null ? [] : [stepLink(run, step.cause, navigate)]),
      ...(view.quiz ? [] : futureNotes(run, view, navigate)),
      note('Not decided:', step.order === 'unknown' && run.undecidedBecause ? [run.undecidedBecause] : []))),
    badge,
    step.error !== undefined && element('p', 'error', `✗ ${step.error.message} `, step.error.at !== null && placeLink(step.error.at, navigate)));
}
