// The default reporter: an outline of the tests, then the totals, then each failure in full.

const { failureOf, paint, titleOf } = require('internal/test/reporters/text');

const COLORS = { info: 'blue', warn: 'yellow', error: 'red' };

/** @param {TestEventData} data */
const indentOf = ({ nesting = 0 }) => '  '.repeat(nesting);

class Outline {
  /** Tests that have started and whose heading has not been printed. @type {TestEventData[]} */
  #unshown = [];
  /** @type {TestEventData[]} */
  #failures = [];
  #cwd = process.cwd();

  /** @param {TestEventData} data */
  #verdict(data) {
    const error = data.details?.error;
    if (error && error.failureType !== 'subtestsFailed') this.#failures.push(data);
    const above = this.#unshown.splice(0).filter(({ nesting = 0 }) => nesting < (data.nesting ?? 0));
    const headings = above.map((each) => `${indentOf(each)}▶ ${each.name}\n`);
    return `${headings.join('')}${indentOf(data)}${titleOf(data)}\n`;
  }

  failureList() {
    const entries = this.#failures.splice(0).map((data) => {
      const { file, line, column } = data;
      const place = file ? `test at ${require('path').relative(this.#cwd, file)}:${line}:${column}\n` : '';
      return `\n${place}${failureOf(data)}`;
    });
    return entries.length === 0 ? undefined : `\n${paint('red', '✖ failing tests:')}\n${entries.join('')}`;
  }

  /** @param {string} type @param {TestEventData} data */
  textOf(type, data) {
    switch (type) {
      case 'test:start':
        return void this.#unshown.push(data);
      case 'test:pass':
      case 'test:fail':
        return this.#verdict(data);
      case 'test:stdout':
      case 'test:stderr':
        return data.message;
      case 'test:log':
      case 'test:diagnostic':
        return `${paint(COLORS[data.level ?? 'info'], `${indentOf(data)}ℹ ${data.message}`)}\n`;
      case 'test:interrupted':
        return `${paint('yellow', `⚠ Interrupted while running ${data.tests?.map(({ name }) => name).join(', ')}`)}\n`;
      case 'test:watch:drained':
        return this.failureList();
      case 'test:watch:restarted':
        return `\nRestarted at ${new Date().toLocaleString()}\n`;
    }
  }
}

/** @type {TestFormat} */
function format(write) {
  const outline = new Outline();
  /** @param {string | undefined} text */
  const writeAny = (text) => text !== undefined && write(text);
  return {
    add: (type, data = {}) => writeAny(outline.textOf(type, data)),
    end: () => writeAny(outline.failureList()),
  };
}

module.exports = { format };
