// Prints the licences of the crates that the binary is built from, each distinct text once.
const { execFileSync } = require('child_process');
const fs = require('fs');
const path = require('path');

/** @typedef {{ name: string, version: string, license: string | null, source: string | null, manifest_path: string }} Crate */

/** @param {string[]} args */
const cargo = (...args) => execFileSync('cargo', [...args, '--locked'], { encoding: 'utf8', maxBuffer: Infinity });

const linked = new Set(cargo('tree', '--package=minode', '--edges=normal,no-proc-macro', '--prefix=none').match(/^\S+ v\S+/gm));
/** @type {Crate[]} */
const crates = JSON.parse(cargo('metadata', '--format-version=1', '--filter-platform=host-tuple')).packages;

/** @type {Map<string, Set<string>>} */
const users = new Map();
for (const { name, version, license, source, manifest_path } of crates) {
  if (!source || !linked.has(`${name} v${version}`)) continue;
  const files = fs.readdirSync(path.dirname(manifest_path), { recursive: true, withFileTypes: true });
  const texts = files
    .filter((file) => file.isFile() && /^(licen[cs]e|copying|notice)/i.test(file.name))
    .map((file) => fs.readFileSync(path.join(file.parentPath, file.name), 'utf8').trim());
  for (const text of texts.length > 0 ? texts : ['These crates name their licence and include no text of it.']) {
    users.set(text, (users.get(text) ?? new Set()).add(`${name} ${version} (${license})`));
  }
}
for (const [text, names] of users) console.log(`${'='.repeat(80)}\n${[...names].join('\n')}\n\n${text}\n`);
