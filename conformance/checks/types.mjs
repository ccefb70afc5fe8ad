// Checks that the type check can fail.
//   node conformance/checks/types.mjs            at most a tenth of js-lib's property accesses are `any`, and a
//                                                misspelt member of a core class is an error
//   node conformance/checks/types.mjs --files    also the share in each file, most first
//   node conformance/checks/types.mjs PART...    only lists the accesses that are `any` in files whose path has a PART
import { readFileSync } from 'node:fs';
import { relative } from 'node:path';
import { fileURLToPath } from 'node:url';
import { isElementAccessExpression, isPropertyAccessExpression } from 'typescript/ast/is';
import { createFileSystemLayer } from 'typescript/fs';
import { API, TypeFlags } from 'typescript/sync';

const MOST_ANY = 0.1;
const LIB = fileURLToPath(new URL('../../js-lib/lib/', import.meta.url));
const CONFIG = fileURLToPath(new URL('../../js-lib/tsconfig.json', import.meta.url));

const USE = /\bthis\.\w+(?=\()|\breturn this\.\w+/g;

/** Sockets, streams, requests, children and workers. */
const CORE_CLASSES = [
  'dgram.js',
  'internal/net/socket.js',
  'internal/net/server.js',
  'internal/tls/socket.js',
  'internal/stream/transform.js',
  'internal/fs/read-stream.js',
  'internal/http/incoming.js',
  'internal/http/outgoing.js',
  'internal/http/request.js',
  'internal/http/response.js',
  'internal/child_process/child.js',
  'internal/worker/worker.js',
];

/** The project, with `replaced` standing in for some of its files. */
function withProject(replaced, use) {
  const api = new API();
  try {
    const snapshot = api.createSnapshot({ openProjects: [CONFIG], fileSystem: createFileSystemLayer(replaced) });
    return use(snapshot.getProjects()[0]);
  } finally {
    api.close();
  }
}

function accessesIn(node, found = []) {
  if (isPropertyAccessExpression(node) || isElementAccessExpression(node)) found.push(node);
  node.forEachChild((child) => void accessesIn(child, found));
  return found;
}

/** For each file, how many accesses `a.b` and `a[b]` it has, and those whose value is `any`. */
function measure(parts) {
  return withProject([], ({ program, checker }) => {
    const wanted = (path) => path.startsWith(LIB) && (parts.length === 0 || parts.some((part) => path.includes(part)));
    return program.getSourceFileNames().filter(wanted).map((path) => {
      const file = program.getSourceFile(path);
      const accesses = accessesIn(file);
      const types = accesses.length > 0 ? checker.getTypeAtLocation(accesses) : [];
      const untyped = accesses
        .filter((_, index) => types[index].flags & TypeFlags.Any)
        .map((node) => `${file.getLineAndCharacterOfPosition(node.end).line + 1}: ${node.getText().split('\n').at(-1)}`);
      return { name: relative(LIB, path), total: accesses.length, untyped };
    });
  });
}

/** Misspells the member in every `this.member(` and `return this.member` of the core classes, and gives the places where that goes unnoticed. */
function unnoticedMisspellings() {
  const misspell = (name) => readFileSync(LIB + name, 'utf8').replace(USE, '$&Misspelt');
  const files = CORE_CLASSES.map((name) => [LIB + name, misspell(name)]);
  return withProject(files, ({ program }) =>
    files.flatMap(([path, text]) => {
      const reported = new Set(program.getSemanticDiagnostics(path).map((diagnostic) => diagnostic.pos));
      const planted = [...text.matchAll(/(?<=\bthis\.)\w+Misspelt/g)];
      if (planted.length === 0) return [`${relative(LIB, path)}: nothing to misspell`];
      return planted.filter(({ index }) => !reported.has(index)).map(([name]) => `${relative(LIB, path)}: ${name}`);
    }),
  );
}

const share = (untyped, total) => `${untyped} of ${total} (${((100 * untyped) / (total || 1)).toFixed(1)}%)`;

const parts = process.argv.slice(2).filter((argument) => argument !== '--files');
const files = measure(parts).sort((first, second) => second.untyped.length - first.untyped.length);
for (const { name, total, untyped } of files.filter((file) => file.untyped.length > 0)) {
  if (process.argv.includes('--files')) console.log(`${name}: ${share(untyped.length, total)}`);
  else if (parts.length > 0) console.log(untyped.map((access) => `${name}:${access}`).join('\n'));
}
const total = files.reduce((sum, file) => sum + file.total, 0);
const untyped = files.reduce((sum, file) => sum + file.untyped.length, 0);
console.log(`property accesses that are any: ${share(untyped, total)}`);

if (parts.length === 0) {
  const unnoticed = unnoticedMisspellings();
  console.log(['misspelt members that tsc accepts: ' + unnoticed.length, ...unnoticed].join('\n  '));
  if (untyped > total * MOST_ANY || unnoticed.length > 0) process.exitCode = 1;
}
