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

/** A minified line is shown plain and cut short. */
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
  if (text.length > LONGEST_LINE) return [`${text.slice(0, LONGEST_LINE)}…`];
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
 * Scrolls the panel, and never the page, until `line` is in view.
 * @param {HTMLElement} panel
 * @param {Element} line
 */
function reveal(panel, line) {
  const offset = line.getBoundingClientRect().top - panel.getBoundingClientRect().top;
  // The lines below it are usually the callback's body, so they should be in view too.
  if (offset < 0 || offset > panel.clientHeight * 0.7) panel.scrollTop += offset - panel.clientHeight * 0.3;
}

/** @param {Step} step */
function drawSource(step) {
  const ran = step.ranAt.map(splitPlace);
  const queued = step.scheduledAt === null || step.kind === 'script' ? [] : [splitPlace(step.scheduledAt)];
  const files = [...queued, ...ran].map((place) => place.file);
  const file = [...files, page.script].find((name) => Object.hasOwn(page.sources, name));
  const panel = byId('source');
  if (file === undefined) {
    panel.replaceChildren(element('p', 'empty', 'The source could not be read.'));
    return;
  }

  const listing = listingOf(file);
  if (listing.parentNode !== panel) panel.replaceChildren(listing);
  byId('source-name').textContent = file;
  listing.dataset.family = familyOf(step.kind);
  for (const line of listing.querySelectorAll('.ran, .queued')) line.className = '';
  for (const [mark, places] of Object.entries({ ran, queued })) {
    for (const place of places.filter((each) => each.file === file)) listing.children[place.line - 1]?.classList.add(mark);
  }
  const focus = listing.querySelector('.queued') ?? listing.querySelector('.ran');
  if (focus) reveal(panel, focus);
}
