// A scope with thousands of declarations behaves as a small one, although its functions are compiled on first use.
const vm = require('vm');
const { attempt } = require('../../helpers/attempt.cjs');

const filler = (prefix) => Array.from({ length: 1200 }, (_, i) => `function ${prefix}${i}() { return ${i}; }`).join('');
const body = `
const early = [];
try { readLate(); } catch (error) { early.push(error.message); }
try { late = 1; } catch (error) { early.push(error.message); }
early.push(hoisted, typeof f7);
var hoisted = 1, unset;
let late = null, count = 0, named = () => {};
const { fromPattern } = { fromPattern: 'pattern' }, receiver = function () { return this === globalThis; };
var method = function () { return this === globalThis; };
class Shape { static #sides = 3; static sides() { return Shape.#sides; } }
function readLate() { return late; }
function change() { late = 'set'; count++; [unset] = ['swapped']; ({ hoisted } = { hoisted: 2 }); given += '!'; }
function state() { return { late, count, unset, hoisted, given, fromPattern, sides: Shape.sides() }; }
function fail(value) { return value.name; }
function replaced() { return 'first'; }
replaced = () => 'second';
function outer(start) {
  ${filler('g')}
  let own = start;
  function inner() { return [own++, g5(), f6(), count, start].join(); }
  return inner;
}
${filler('f')}
change();
return { early, state, named, receiver: receiver(), method: method(), f9, same: f9 === (() => f9)(), fail, replaced, outer };`;

const scope = vm.compileFunction(body, ['given'], { filename: 'large.js' })('parameter');
console.log(scope.early, scope.state());
console.log(scope.named.name, scope.receiver, scope.method, scope.same, scope.replaced());
console.log(scope.f9.name, scope.f9(), String(scope.f9));
const [first, second] = [scope.outer(10), scope.outer(20)];
console.log(first(), first(), second());
try {
  scope.fail(null);
} catch (error) {
  console.log(error.message, /large\.js:\d+:\d+/.exec(error.stack)[0]);
}
attempt(() => new Function(`"use strict"; ${filler('f')} function strict() { return this; } return strict()`)());
attempt(() => new Function(`${filler('f')} const fixed = 1; function assign() { fixed = 2; } assign()`)());
attempt(() => new Function(`${filler('f')} var nothing; function call() { nothing(); } call()`)());
