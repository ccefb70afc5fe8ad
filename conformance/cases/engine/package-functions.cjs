// A package's function is compiled when it is first called. Nothing tells that call from a later one.
const fs = require('fs');
const os = require('os');
const path = require('path');
const { pathToFileURL } = require('url');

const root = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'package-')));
fs.mkdirSync(path.join(root, 'node_modules'));
const write = (name, text) => {
  const file = path.join(root, 'node_modules', name);
  // Only a function of some size waits.
  fs.writeFileSync(file, text.replaceAll('BULK', `void '${'é😀 '.repeat(40)}';\r\n`));
  return file;
};

const lib = require(write('lib.js', `
let count = 0;
const fixed = 1;
function declared(a, b = 2, ...rest) { BULK return [++count, a, b, rest, typeof this, arguments.length]; }
function strict() { 'use strict'; BULK return typeof this; }
function Made(a) { BULK this.a = a; this.target = new.target?.name; }
const named = function own(n) { BULK return n ? n + own(n - 1) : 0; };
function mapped(a) { BULK arguments[0] = 'changed'; return a; }
function outer() { BULK return (a) => { BULK return () => { BULK return [this.tag, a, count]; }; }; }
class Base { describe() { BULK return 'base'; } }
class Heir extends Base {
  #secret = 7;
  describe() { BULK return [super.describe(), this.#secret, '#fff', (() => { BULK return #secret in this; })]; }
  get size() { BULK return this.#secret; }
  set size(value) { BULK this.#secret = value; }
  static make() { BULK return new this(); }
}
const counters = [];
for (let i = 0; i < 3; i++) counters.push(function () { BULK return i++; });
function fails(o) { BULK
  return o.missing.deeper; } function after() { BULK throw new Error('after'); }
function early() { BULK return late; }
let reached;
try { early(); } catch (error) { reached = error.message; }
const late = 'late';
function assigns() { BULK fixed = 2; }
function endless(n) { BULK return endless(n + 1) + 1; }
const tag = (strings) => strings;
function site() { BULK return tag\`x\`; }
function wraps() { BULK return function inner() { BULK return wraps.caller ?? inner.name; }; }
module.exports = {
  declared, strict, Made, named, mapped, outer, Heir, counters, fails, after, early, reached, assigns, endless, site, wraps,
  sorted: (list) => list.sort(function (a, b) { BULK return a - b; }),
  method(a, b) { BULK return 1; },
  arrow: (a) => { BULK return 1; },
};`));

const attempt = (work) => {
  try {
    return work();
  } catch (error) {
    const frames = error.stack.split('\n').filter((line) => line.includes('lib.js')).slice(0, 2);
    return [error.name, error.message, ...frames.map((line) => line.match(/\d+:\d+/)[0])];
  }
};
const outline = (f) => [f.name, f.length, Object.hasOwn(f, 'prototype'), String(f).length, String(f).slice(-12)];

for (const turn of ['first', 'second']) {
  console.log(turn, JSON.stringify([lib.declared, lib.named, lib.method, lib.arrow, lib.Heir.make].map(outline)));
  console.log(lib.declared.call(1, 'a', undefined, 3), lib.strict.call(1), Reflect.construct(lib.Made, [1], Array).target);
  console.log(lib.named(3), lib.mapped('given'), lib.outer.call({ tag: 'outer' })(2)(), lib.sorted([3, 1, 2]));
  const heir = lib.Heir.make();
  heir.size += 1;
  console.log(heir.describe().map((part) => (part.call ? part() : part)), lib.counters.map((next) => next()));
  console.log(attempt(() => lib.fails({})), attempt(lib.after), attempt(lib.assigns).slice(0, 2));
  console.log(lib.reached, lib.early(), attempt(() => lib.endless(0))[0], lib.site() === lib.site(), lib.wraps()());
  console.log(lib.method(), lib.arrow(), [lib.method, lib.arrow].map((f) => attempt(() => new f())[0]));
}

write('b.mjs', `import { hoisted } from './a.mjs'; export let seen = hoisted('early'); export const set = (v) => { BULK seen = v; };`);
const entry = write('a.mjs', `import { seen, set } from './b.mjs';
export function hoisted(word) { BULK return [word, typeof this]; }
export default function () { BULK set([seen]); return [seen, import('./b.mjs')]; }
export function meta() { BULK return typeof import.meta.url; }`);
import(pathToFileURL(entry)).then(async ({ default: run, meta }) => {
  const [seen, loaded] = run();
  console.log(run.name, seen, Object.keys(await loaded), meta());
  fs.rmSync(root, { recursive: true });
});
