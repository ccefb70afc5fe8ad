// Results are collected in the order in which they arrive.
const fs = require('fs');
const { fixed, file, expect } = require('../helpers/planted-bug.cjs');

const sizes = [];
[file('a', 'x'), file('b', 'xx'), file('c', 'xxx')].forEach((name, index) => {
  fs.stat(name, (error, { size }) => {
    sizes[fixed ? index : sizes.length] = size;
  });
});
process.once('beforeExit', () => expect(sizes.join(), '1,2,3', 'sizes'));
