// Code sees the let, const and class of a script that is run after it was compiled.
const vm = require('vm');
const { attempt } = require('../../helpers/attempt.cjs');

const context = vm.createContext({ shadowed: 'property' });
const run = (code) => attempt(() => vm.runInContext(code, context));
run(`function read() { return [typeof late, late, { late }, shadowed, new Late().constructor.name] }
     function write() { late = 2; late += 3; late++; late ||= 0; [late] = [late * 2]; return late }
     function assignConstant() { fixed = 2 }
     function early() { return notYet }`);
run('read()');
run('let late = 1, shadowed = "variable"; const fixed = 1; class Late {}');
run('JSON.stringify(read())');
run('[write(), late, "late" in globalThis].join()');
run('assignConstant()');
run('early(); let notYet');

attempt(() => typeof fromScript);
vm.runInThisContext('const fromScript = "seen"');
attempt(() => [fromScript, globalThis.fromScript, delete fromScript]);
