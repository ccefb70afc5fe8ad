// The output panel: what has been printed up to the current step, in the lines that a terminal would show.
'use strict';

/** Earlier lines are shown on request, and as plain text. */
const OUTPUT_LINES_LINKED = 300;
const EXCERPT_LENGTH = 120;

const COLOUR_CODE = /\x1b\[[\d;]*m/g;
const CONTROL = /[\0-\x08\x0b-\x1f]/g;
/** Unicode has a picture of each control character, from here on. */
const CONTROL_PICTURES = 0x2400;

/**
 * A part of a line, which one step wrote to one stream.
 * @typedef {{ step: number, text: string, isError: boolean }} Piece
 */

/**
 * Drops colours, and makes other control characters visible.
 * @param {string} text
 * @returns {string}
 */
function readable(text) {
  return text.replace(COLOUR_CODE, '').replaceAll('\r\n', '\n')
    .replace(CONTROL, (control) => String.fromCharCode(CONTROL_PICTURES + control.charCodeAt(0)));
}

/**
 * The start of some output, on one line.
 * @param {string} printed
 * @returns {string}
 */
function excerptOf(printed) {
  const text = readable(printed).replace(/\n$/, '').replaceAll('\n', ' ⏎ ');
  return text.length > EXCERPT_LENGTH ? `${text.slice(0, EXCERPT_LENGTH)}…` : text;
}

/** The run's output, line by line. A line's last piece ends in its line break, if it has one. */
const outputOf = onceForEachRun(({ steps }) => {
  /** @type {Piece[][]} */
  const lines = [];
  steps.forEach(({ writes, printed, stderr = '' }, step) => {
    for (const [descriptor, written] of writes ?? [[1, printed], [2, stderr]]) {
      for (const text of readable(written).match(/[^\n]*\n|[^\n]+/g) ?? []) {
        const [piece, line] = [{ step, text, isError: descriptor === 2 }, lines.at(-1)];
        if (line?.at(-1)?.text.endsWith('\n') === false) line.push(piece);
        else lines.push([piece]);
      }
    }
  });
  return lines;
});

/**
 * @param {Explanation} run
 * @param {Piece[]} line
 * @param {View} view
 * @param {Navigate} navigate
 * @returns {HTMLElement}
 */
function outputRow(run, line, view, navigate) {
  const text = element('span', 'text');
  for (const piece of line.filter(({ step }) => step <= view.step)) {
    const node = element('span', classes({ current: piece.step === view.step, stderr: piece.isError }), piece.text);
    node.title = `step ${formatCount(piece.step + 1)}${piece.isError ? ', standard error' : ''}`;
    // A click that ends a selection is not a wish to go anywhere.
    node.addEventListener('click', () => getSelection()?.type !== 'Range' && navigate({ step: piece.step }));
    text.append(node);
  }
  const [{ step }] = line;
  const number = button('number', () => navigate({ step }), formatCount(step + 1));
  return coloured(familyOf(run.steps[step].kind), element('div', 'line', number, text));
}

/**
 * @param {Explanation} run
 * @param {View} view
 * @param {Navigate} navigate
 */
function drawOutput(run, view, navigate) {
  const all = outputOf(run);
  const count = all.findLastIndex(([{ step }]) => step <= view.step) + 1;
  const earlier = Math.max(0, count - OUTPUT_LINES_LINKED);
  const isLast = view.step === run.steps.length - 1;
  byId('output-panel').hidden = count === 0 && !isLast;
  fill('output-more', earlier > 0 && !view.allOutput
    && button('', () => navigate({ allOutput: true }), `Show ${counted(earlier, 'earlier line')}`));
  fill('ending', isLast && run.ending);
  fill('output',
    view.allOutput && element('pre', 'text', all.slice(0, earlier).flat().map((piece) => piece.text).join('')),
    ...all.slice(earlier, count).map((line) => outputRow(run, line, view, navigate)),
    count === 0 && element('p', 'empty', 'Nothing was printed.'));
  byId('output').scrollTop = view.allOutput ? 0 : byId('output').scrollHeight;
}
