// A search box shows whichever reply came last, not the reply to the last query.
const fs = require('fs');
const { fixed, file, expect } = require('../helpers/planted-bug.cjs');

let shown;
let latest;

function search(query) {
  latest = query;
  fs.readFile(file(query, `results for ${query}`), 'utf8', (error, results) => {
    if (!fixed || query === latest) shown = results;
  });
}

search('no');
setTimeout(search, 5, 'node');
process.once('beforeExit', () => expect(shown, 'results for node', 'the page'));
