// Compares every export of every module, and every global, with Node's. Fails on a difference that known.txt lacks.
//   node conformance/checks/exports/run.cjs [--minode PATH] [--only REGEX] [--record yes]
const fs = require('fs');
const { builtinModules } = require('module');
const path = require('path');
const { holdAgainstKnown } = require('../../helpers/known.cjs');
const { readOptions, run } = require('../../helpers/measure.cjs');
const { dir } = require('../../helpers/scratch.cjs');

const options = readOptions({ only: '', record: '' });
const isInScope = (line) => new RegExp(options.only).test(line);

/** Loading `domain` changes `events` and `process`. `sys` and `constants` only repeat other modules. */
const MODULES = builtinModules.filter((id) => !/^(_|domain$|sys$|constants$)/.test(id));
const FACTS = ['type', 'property', 'value', 'name', 'length', 'new', 'shown'];

/** Differences that come from how minode is built. Each is listed once for a module, without the members that have it. */
const GENERAL = {
  'lazy values are accessors': ({ fact, ours, owner }) =>
    fact === 'property' && /^get set.* configurable$/.test(ours) && !owner.endsWith('.prototype'),
  'functions that are no class refuse `new`': ({ fact, ours, key }) => fact === 'new' && !ours && !/^[A-Z]/.test(key),
  "functions have their key's name, where Node's have another": ({ fact, ours, key }) => fact === 'name' && ours === key,
  'functions that give a promise or an iterator are of another kind': ({ fact, ours, theirs }) =>
    fact === 'shown' && /Async|Generator/.test(ours + theirs),
};

/** @param {string} runtime */
function surveyOf(runtime) {
  const file = path.join(dir, 'survey.json');
  const { status, stderr } = run(runtime, ['--no-warnings', path.join(__dirname, 'survey.cjs'), file, ...MODULES]);
  if (status !== 0) throw new Error(`${runtime} could not be surveyed:\n${stderr}`);
  return JSON.parse(fs.readFileSync(file, 'utf8'));
}

/** @returns {[heading: string, member: string]} */
function describe(difference) {
  const { owner, key, fact, ours, theirs } = difference;
  const general = Object.keys(GENERAL).find((kind) => GENERAL[kind](difference));
  if (general) return [`${owner.split('.')[0] || key}: ${general}`, ''];
  if (!FACTS.includes(fact)) return [`${owner || 'modules'}: ${fact}:`, key];
  if (['type', 'value', 'name', 'length'].includes(fact)) return [`${owner}: ${fact}:`, `${key} (${ours}, not ${theirs})`];
  return [`${owner}: ${fact} is '${ours}', not '${theirs}':`, key];
}

function* differences(node, minode) {
  for (const name of new Set([...Object.keys(node), ...Object.keys(minode)])) {
    const [owner, key] = /^(.*?)\.?(\[.*\]|[^.]*)$/.exec(name).slice(1);
    const [theirs, ours] = [node[name], minode[name]];
    const lists = [node, minode].map((survey) => (owner === '' ? [] : survey[owner]?.keys));
    if (key === 'prototype' || name === 'globalThis' || lists.includes(undefined)) continue;
    if (!theirs || !ours) {
      const isInherited = lists.every((keys) => keys.includes(key));
      const fact = `${theirs ? 'missing' : 'extra'}${key.startsWith('_') ? ', private' : ''}`;
      if (!isInherited) yield { owner, key, fact };
      continue;
    }
    const facts = theirs.type !== ours.type ? ['type'] : theirs.sameAs && ours.sameAs ? ['property'] : FACTS;
    for (const fact of facts.filter((each) => theirs[each] !== ours[each])) {
      yield { owner, key, fact, ours: ours[fact], theirs: theirs[fact] };
    }
  }
}

const described = differences(surveyOf(options.node), surveyOf(options.minode)).map(describe);
const lines = Array.from(
  Map.groupBy(described, ([heading]) => heading),
  ([heading, members]) => [heading, ...members.map(([, member]) => member).filter(Boolean).sort()].join(' '),
);
const found = new Map(lines.filter(isInScope).sort().map((line) => [line, '']));
holdAgainstKnown(path.join(__dirname, 'known.txt'), found, { record: Boolean(options.record), isInScope });
