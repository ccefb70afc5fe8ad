// Syntax errors have V8's wording, and a stack that starts with the line.
const { Script } = require('vm');
for (const text of ['a b', 'let a; let a;', 'f(1;', '"open', '1 = 2', 'if (', 'import "x"', 'const a;']) {
  try { new Script(text, { filename: 'input.js' }); } catch (error) { console.log(error.stack.split('\n', 2).join('|'), error.message); }
}
try { eval('('.repeat(100_000)); } catch (error) { console.log(error instanceof Error); }
