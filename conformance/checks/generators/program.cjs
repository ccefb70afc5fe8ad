'use strict';
// Writes a small random program from a seed. Every program ends, and uses only what harness.cjs gives it.

const { Chooser } = require('./chooser.cjs');

const NUMBERS = ['0', '1', '2', '3', '-1', '7', '0.5', '-2147483648', '2147483647', '-0'];
const PRIMITIVES = [...NUMBERS, ...NUMBERS, "'a'", "'1'", "''", 'true', 'false', 'null', 'undefined', 'NaN'];
const ARITHMETIC = ['+', '-', '*', '/', '%', '&', '|', '^', '<<', '>>', '>>>'];
const OPERATORS = [...ARITHMETIC, '+', '<', '<=', '>', '>=', '==', '!=', '===', '!==', '&&', '||', '??'];
const ASSIGNMENTS = ['=', '=', '=', '&&=', '||=', '??=', ...ARITHMETIC.map((operator) => `${operator}=`)];
const KEYS = ['a', 'b', 'c'];

/** What the code being written can see and do. Blocks copy it, so their declarations end with them. */
function enter(scope, changes) {
  return { ...scope, variables: [...scope.variables], functions: [...scope.functions], ...changes };
}

function enterFunction(scope, changes) {
  const outside = { labels: [], inLoop: false, canBreak: false, isAsync: false, isGenerator: false };
  return enter(scope, { ...outside, ...changes });
}

class Writer extends Chooser {
  #names = 0;

  /** Runs one of the functions among `choices`; a choice that does not apply here is given as `false`. */
  oneOf(...choices) {
    return this.pick(choices.filter(Boolean))();
  }

  list(most, write) {
    return Array.from({ length: this.below(most + 1) }, write).join(', ');
  }

  name(prefix) {
    return `${prefix}${this.#names++}`;
  }

  declare(scope, isConstant = false) {
    const name = this.name('v');
    scope.variables.push({ name, isConstant });
    return name;
  }

  variable(scope) {
    return this.pick(scope.variables.slice(-6)).name;
  }

  mutable(scope) {
    return this.pick(scope.variables.filter((variable) => !variable.isConstant).slice(-5)).name;
  }

  target(scope, depth) {
    return this.oneOf(
      () => this.mutable(scope),
      () => this.mutable(scope),
      () => `object.${this.pick(KEYS)}`,
      () => `array[${this.expression(scope, depth)} & 3]`,
      scope.inClass && (() => 'this.#own'),
      scope.inClass && (() => `super.${this.pick(KEYS)}`),
    );
  }

  expression(scope, depth) {
    if (depth <= 0) return this.below(3) ? this.variable(scope) : `(${this.pick(PRIMITIVES)})`;
    const inner = () => this.expression(scope, depth - 1 - this.below(2));
    const target = () => this.target(scope, depth - 1);
    const operation = () => `(${inner()} ${this.pick(OPERATORS)} ${inner()})`;
    const assignment = () => `(${target()} ${this.pick(ASSIGNMENTS)} ${inner()})`;
    return this.oneOf(
      ...[operation, operation, operation, assignment, assignment],
      () => `(${target()}${this.pick(['++', '--'])})`,
      () => `(${this.pick(['++', '--'])}${target()})`,
      () => `(${this.pick(['-', '+', '!', '~', 'typeof ', 'void '])}${inner()})`,
      () => `(${inner()} ? ${inner()} : ${inner()})`,
      () => `(${inner()}, ${inner()})`,
      () => `log(${inner()})`,
      () => `noisy(${inner()})`,
      () => this.access(scope, inner),
      () => this.composite(scope, depth - 1, inner),
      scope.functions.length > 0 && (() => this.pick(scope.functions)(() => this.list(2, inner))),
      scope.isAsync && (() => `(await ${inner()})`),
      scope.isGenerator && (() => `(yield ${inner()})`),
    );
  }

  access(scope, inner) {
    const key = this.pick(KEYS);
    return this.oneOf(
      () => `${this.variable(scope)}?.${key}`,
      () => `${this.variable(scope)}?.${key}?.(${inner()})`,
      () => `object.${key}`,
      () => `(() => () => this?.${key})()()`,
      () => `child.${key}`,
      () => `(delete object.${key})`,
      () => `('${key}' in child)`,
      () => `(array.length = ${inner()} & 3)`,
      () => `array.push(${inner()})`,
      () => `array.splice(${this.below(3)}, ${this.below(2)}, ${inner()})`,
      () => `fail(${inner()})`,
      () => `({ length: ${inner()} }).length`,
      () => `${this.variable(scope)}.${key}`,
      () => `object?.${key}.length`,
      () => `(delete ${this.variable(scope)}?.${key})`,
    );
  }

  composite(scope, depth, inner) {
    const [key, other] = [this.pick(KEYS), this.pick(KEYS)];
    return this.oneOf(
      () => `[${this.list(3, inner)}]`,
      () => `[...${this.iterable(scope, depth)}]`,
      () => `[${inner()}, ...${this.iterable(scope, depth)}, ${inner()}]`,
      () => `log(${inner()}, watch(new Promise(() => fail(${this.expression(enterFunction(scope), depth)}))))`,
      () => this.accumulation(scope, inner),
      () => `({ ${key}: ${inner()}, [${inner()}]: ${inner()}, ...object })`,
      () => `({ get ${key}() ${this.body(enterFunction(scope, { inClass: false }), depth)} }).${other}`,
      () => `\`\${${inner()}}-\${${inner()}}\``,
      () => `([${this.mutable(scope)}, ${this.target(scope, 0)} = ${inner()}] = ${this.iterable(scope, depth)}, 0)`,
      () => `({ ${key}: ${this.mutable(scope)} = ${inner()}, ...object.${other} } = child, 0)`,
      () => `(() => ${this.expression(enterFunction(scope), depth)})()`,
      () => `later(() => ${this.expression(enterFunction(scope), depth)})`,
    );
  }

  /** An assignment that extends its target, which engines like to treat specially. */
  accumulation(scope, inner) {
    const target = this.target(scope, 0);
    return this.oneOf(
      () => `(${target} = ${target} + 'a' + ${inner()})`,
      () => `(${target} = ${inner()} + ${target})`,
      () => `(${target} = \`\${${target}}-\${${inner()}}\`)`,
      () => `(${target} += 'a' + ${inner()})`,
    );
  }

  iterable(scope, depth) {
    return this.below(3) ? `items(${this.below(4)})` : `[${this.list(3, () => this.expression(scope, depth))}]`;
  }

  pattern(scope, isConstant) {
    const fallback = this.expression(enterFunction(scope), 1);
    const [first, second] = [this.declare(scope, isConstant), this.declare(scope, isConstant)];
    return this.oneOf(
      () => [`[${first} = ${fallback}, , ...${second}]`, 'items(3)'],
      () => [`[${first}, ${second} = ${first}]`, `items(${this.below(4)})`],
      () => [`{ a: ${first} = ${fallback}, ...${second} }`, 'object'],
      () => [`{ b: { length: ${first} } = '', ...${second} }`, 'object'],
    );
  }

  declaration(scope, depth) {
    const kind = this.pick(['let', 'let', 'var', 'const']);
    if (this.below(4) === 0) return `${kind} ${this.pattern(scope, kind === 'const').join(' = ')};`;
    const value = this.expression(scope, depth);
    return `${kind} ${this.declare(scope, kind === 'const')} = ${value};`;
  }

  statements(scope, depth) {
    return Array.from({ length: 1 + this.below(3) }, () => this.statement(scope, depth)).join('\n');
  }

  block(scope, depth, changes) {
    return `{\n${this.statements(enter(scope, changes), depth - 1)}\n}`;
  }

  body(scope, depth, prologue = '') {
    const statements = this.statements(scope, depth - 1);
    return `{\n${prologue}if (!fuel()) return;\n${statements}\nreturn ${this.expression(scope, 2)};\n}`;
  }

  statement(scope, depth) {
    const expression = () => this.expression(scope, 1 + this.below(3));
    const simple = [() => `log(${expression()});`, () => `${expression()};`, () => this.declaration(scope, 2)];
    if (scope.inLoop) simple.push(() => this.jump(scope));
    if (scope.isGenerator) simple.push(() => `log(yield ${expression()});`);
    if (scope.isAsync) simple.push(() => `log(await ${expression()});`);
    if (depth <= 0) return this.oneOf(...simple, ...simple, () => this.jump(scope));
    return this.oneOf(
      ...simple,
      () => `if (${expression()}) ${this.block(scope, depth)} else ${this.block(scope, depth)}`,
      () => this.loop(scope, depth),
      () => this.loop(scope, depth),
      () => this.attempt(scope, depth),
      () => this.attempt(scope, depth),
      () => this.choice(scope, depth),
      () => this.function(scope, depth),
      !scope.isGenerator && (() => this.function(scope, depth)),
      () => this.class(scope, depth),
      () => `{ using ${this.name('r')} = resource(${this.below(3)}); ${this.block(scope, depth)} }`,
      () => {
        const name = this.name('l');
        return `${name}: ${this.block(scope, depth, { labels: [...scope.labels, { name }] })}`;
      },
    );
  }

  jump(scope) {
    const label = scope.labels.length > 0 && this.pick(scope.labels);
    const jump = this.oneOf(
      () => `return ${this.expression(scope, 1)}`,
      () => `throw ${this.expression(scope, 1)}`,
      scope.canBreak && (() => 'break'),
      scope.inLoop && (() => 'continue'),
      label && (() => `break ${label.name}`),
      label.isLoop && (() => `continue ${label.name}`),
    );
    return this.below(3) ? `if (${this.expression(scope, 1)}) ${jump};` : `${jump};`;
  }

  loop(outer, depth) {
    const name = this.name('l');
    const scope = enter(outer, { inLoop: true, canBreak: true, labels: [...outer.labels, { name, isLoop: true }] });
    const body = () => this.block(scope, depth);
    const loop = this.oneOf(
      () => {
        const counter = this.declare(scope);
        return `for (let ${counter} = 0; ${counter} < 3 && fuel(); ${counter}++) ${body()}`;
      },
      () => `while (fuel() && ${this.expression(scope, 1)}) ${body()}`,
      () => `do ${body()} while (fuel() && ${this.expression(scope, 1)});`,
      () => `for (const ${this.declare(scope, true)} of items(${this.below(4)})) ${body()}`,
      () => `for (${this.mutable(scope)} of items(2)) ${body()}`,
      () => `for (let ${this.declare(scope)} in { a: 1, b: 2 }) ${body()}`,
      scope.isAsync && (() => `for await (const ${this.declare(scope, true)} of items(2)) ${body()}`),
    );
    return `${name}: ${loop}`;
  }

  attempt(scope, depth) {
    const handler = () => {
      const inner = enter(scope);
      const error = this.declare(inner);
      return `catch (${error}) { ${error} = log(thrown(${error})); ${this.block(inner, depth)} }`;
    };
    const finalizer = () => `finally ${this.block(scope, depth)}`;
    return `try ${this.block(scope, depth)} ${this.oneOf(handler, finalizer, () => `${handler()} ${finalizer()}`)}`;
  }

  choice(scope, depth) {
    const labels = [`case ${this.expression(scope, 1)}`, 'default', `case ${this.pick(NUMBERS)}`];
    const cases = labels.map((label) => `${label}: ${this.block(scope, depth, { canBreak: true })}`);
    return `switch (${this.expression(scope, 1)}) {\n${cases.join('\n')}\n}`;
  }

  parameters(scope) {
    const first = this.declare(scope);
    const rest = this.oneOf(
      () => '',
      () => `, ...${this.declare(scope)}`,
      () => `, ${this.pattern(scope).join(' = ')}`,
    );
    return { text: `(${first}${rest})`, prologue: this.below(4) ? '' : `var ${first};\n` };
  }

  function(outer, depth) {
    const [isAsync, isGenerator] = [this.below(3) === 0, !outer.isGenerator && this.below(2) === 0];
    const name = this.name('f');
    const scope = enterFunction(outer, { inClass: false });
    const { text, prologue } = this.parameters(scope);
    const body = this.body(enter(scope, { isAsync, isGenerator }), depth + Number(isGenerator), prologue);
    const steps = this.list(3, () => `'${this.pick(['next', 'next', 'return', 'throw'])}'`);
    const call = (args) => {
      if (isGenerator) return `drive(${name}(${args()}), ['next', ${steps}])`;
      return isAsync ? `watch(${name}(${args()}))` : `${name}.call(child, ${args()})`;
    };
    outer.functions.push(call);
    const head = `${isAsync ? 'async ' : ''}function${isGenerator ? '*' : ''} ${name}`;
    return `${head}${text} ${body}\nlog(${call(() => this.expression(outer, 1))});`;
  }

  class(outer, depth) {
    const name = this.name('C');
    const member = () => enterFunction(outer, { inClass: true });
    const key = this.pick(KEYS);
    const members = [
      `#own = ${this.expression(enterFunction(outer, { inClass: false }), 1)};`,
      `static shared = ${this.expression(enterFunction(outer, { inClass: false }), 1)};`,
      `${this.pick(KEYS)} = ${this.expression(member(), 2)};`,
      `constructor(value) { super(value); ${this.statement(member(), 0)} }`,
      `get ${key}() ${this.body(member(), depth)}`,
      `set ${key}(value) { log(value); }`,
      `run() ${this.body(member(), depth)}`,
    ];
    outer.functions.push((args) => `new ${name}(${args()}).${this.pick(['run()', key])}`);
    return `class ${name} extends Base {\n${members.join('\n')}\n}\nlog(new ${name}(1).run());`;
  }
}

/** The text of a function expression that takes the tools of harness.cjs. */
function generateProgram(seed) {
  const writer = new Writer(seed);
  const scope = enterFunction({ variables: [], functions: [] }, { isAsync: writer.below(3) === 0 });
  const lines = [writer.below(2) ? "'use strict';" : ''];
  lines.push('const { log, noisy, fail, fuel, items, later, thrown, drive, watch, resource } = tools;');
  lines.push('const { object, child, array, Base } = tools;');
  for (let count = 0; count < 3; count++) lines.push(`let ${writer.declare(scope)} = ${writer.pick(PRIMITIVES)};`);
  for (let count = 0; count < 4; count++) {
    lines.push(`try ${writer.block(scope, 2 + writer.below(3))} catch (error) { log(thrown(error)); }`);
  }
  lines.push(`log([${scope.variables.map((variable) => variable.name)}, object, array]);`);
  return `${scope.isAsync ? 'async ' : ''}function (tools) {\n${lines.join('\n')}\n}`;
}

module.exports = { generateProgram };
