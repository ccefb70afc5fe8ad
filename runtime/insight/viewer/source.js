// The source panel: the script's text, with the lines of the current step marked.
'use strict';

const KEYWORDS = 'async|await|break|catch|class|const|continue|else|export|finally|for|from|function|if|import|let|new|of'
  + '|return|throw|try|var|while|yield';
const TOKEN = new RegExp([
  String.raw`(?<comment>//.*|/\*.*?(?:\*/|$)|^\s*\*.*)`,
  String.raw`(?<string>(?<quote>['"\x60])(?:\\.|(?!\k<quote>)[^\\])*\k<quote>)`,
  String.raw`(?<keyword>(?<![.\w$])(?:${KEYWORDS})\b)`,
  String.raw`(?<number>\b\d[\d_.]*\b)`,
].join('|'), 'g');
const TOKEN_KINDS = ['comment', 'string', 'keyword', 'number'];

/** A minified line is shown plain. */
const LONGEST_LINE = 400;

/**
 * Each file's lines, built when it is first shown.
 * @type {Map<string, HTMLElement>}
 */
const listings = new Map();

/**
 * @param {string} text
 * @returns {(Node | string)[]}
 */
function highlight(text) {
  if (text.length > LONGEST_LINE) return [text];
  const parts = [];
  let end = 0;
  for (const match of text.matchAll(TOKEN)) {
    const kind = TOKEN_KINDS.find((name) => match.groups?.[name] !== undefined) ?? '';
    parts.push(text.slice(end, match.index), element('span', kind, match[0]));
    end = match.index + match[0].length;
  }
  return [...parts, text.slice(end)];
}

/**
 * @param {string} file
 * @returns {HTMLElement}
 */
function listingOf(file) {
  let listing = listings.get(file);
  if (!listing) {
    listing = element('ol', 'listing');
    for (const line of page.sources[file].trimEnd().split(/\r\n|[\n\r\u2028\u2029]/)) {
      listing.append(element('li', '', element('code', '', ...highlight(line))));
    }
    listings.set(file, listing);
  }
  return listing;
}

/**
 * Scrolls the panel, and never the page, until `first` is in view, and `last` too if both fit.
 * @param {HTMLElement} panel
 * @param {Element} first
 * @param {Element} last
 */
function reveal(panel, first, last) {
  const { top, bottom } = panel.getBoundingClientRect();
  const [from, until] = [first.getBoundingClientRect().top, last.getBoundingClientRect().bottom];
  if (from >= top && until <= bottom) return;
  const spare = Math.max(0, bottom - top - (until - from));
  panel.scrollTop += from - top - spare / 3;
}

/**
 * The places that a step has to do with, by the class that marks them, the most telling first.
 * @param {Step} step
 * @param {[Place, number][]} times
 * @returns {[string, Place][]}
 */
function marksOf(step, times) {
  /** @type {[string, (Place | null | undefined)[]][]} */
  const marks = [
    ['threw', [step.error?.at]],
    ['entered', [step.ranAt]],
    ['ran', [...step.lines, ...times.map(([place]) => place)]],
    ['queued', [step.scheduledAt, step.via]],
  ];
  const told = step.kind === 'script' ? marks.filter(([mark]) => mark === 'threw' || mark === 'ran') : marks;
  return told.flatMap(([mark, places]) => places.flatMap((place) => (place ? [/** @type {[string, Place]} */ ([mark, place])] : [])));
}

/**
 * Marks the lines of a file, and scrolls to the first of `marks`, with as many of the others as fit.
 * @param {string} file
 * @param {[string, Place][]} marks
 * @param {[Place, number][]} times
 */
function markLines(file, marks, times) {
  const [panel, listing] = [byId('source'), listingOf(file)];
  if (listing.parentNode !== panel) {
    panel.replaceChildren(listing);
    panel.scrollTop = 0;
  }
  for (const line of listing.querySelectorAll('li[class]')) line.removeAttribute('class');
  for (const time of listing.querySelectorAll('.time')) time.remove();

  /** @param {Place} place */
  const lineAt = (place) => (splitPlace(place).file === file ? listing.children[splitPlace(place).line - 1] : undefined);
  for (const [place, ms] of times) lineAt(place)?.append(element('span', 'time', formatMs(ms)));
  const marked = marks.flatMap(([mark, place]) => {
    lineAt(place)?.classList.add(mark);
    return lineAt(place) ?? [];
  });
  if (marked.length === 0) return;

  /** @param {Element} line */
  const topOf = (line) => line.getBoundingClientRect().top;
  let [first, last] = [marked[0], marked[0]];
  for (const line of marked) {
    const [from, until] = [topOf(line) < topOf(first) ? line : first, topOf(line) > topOf(last) ? line : last];
    if (until.getBoundingClientRect().bottom - topOf(from) <= panel.clientHeight) [first, last] = [from, until];
  }
  reveal(panel, first, last);
}

/**
 * @param {Explanation} run
 * @param {View} view
 * @param {Navigate} navigate
 */
function drawSource(run, view, navigate) {
  const step = run.steps[view.step];
  const times = timeByLine(run, step);
  const marks = marksOf(step, times);
  if (view.place !== null) marks.unshift(['chosen', view.place]);
  // The main script may have run lines of every file that it loaded, but it is one file to the reader.
  const isMain = step.kind === 'script' && view.place === null && !step.error;
  const file = isMain || marks.length === 0 ? page.script : splitPlace(marks[0][1]).file;

  const isPackage = (/** @type {string} */ name) => Number(name.includes('node_modules/'));
  const files = [...new Set([page.script, ...Object.keys(page.sources), file])].sort((one, other) => isPackage(one) - isPackage(other));
  const options = files.map((name) => ({ value: name, text: name }));
  fill('source-name', files.length > 1 ? dropDown('File', options, file, (name) => navigate({ place: `${name}:0` })) : file);

  coloured(familyOf(step.kind), byId('source'));
  if (Object.hasOwn(page.sources, file)) markLines(file, marks, times);
  else fill('source', element('p', 'empty', `The page does not hold ${file}: it is no file that can be read, or it is a large bundle.`));
}
