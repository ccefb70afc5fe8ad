// The parts of a report that packages read to choose a binary, and writing one.
const fs = require('node:fs');
const { dir } = require('../../helpers/scratch.cjs');

process.report.excludeNetwork = true;
const { header, sharedObjects, javascriptStack } = process.report.getReport(new Error('why'));
console.log(/^2\.\d+$/.test(header.glibcVersionRuntime), sharedObjects.some((file) => file.includes('libc.so')));
console.log(header.processId === process.pid, header.trigger, javascriptStack.message);

process.report.directory = dir;
console.log(process.report.writeReport('named.json'), JSON.parse(fs.readFileSync(`${dir}/named.json`)).header.trigger);
