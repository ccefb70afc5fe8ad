// Keeps a runtime busy with HTTP, TLS, fetch, web streams, files, timers and children, all on loopback and in a scratch
// folder. It fails if an operation does, if a kind of work stalls, or if memory or the count of descriptors grows.
//   node conformance/checks/soak.cjs [--minode PATH] [--minutes 10] [--only REGEX]
const { fork } = require('child_process');
const { once } = require('events');
const path = require('path');
const { median, readOptions } = require('../helpers/measure.cjs');

const SAMPLES = 30;
/** The collector and the allocator move the resident size about by this much with no leak. */
const SLACK = { ratio: 1.1, megabytes: 8 };
const STALL_MS = 60_000;

const { minode, minutes, only } = readOptions({ minutes: 10, only: '' });
const periodMs = (minutes * 60_000) / SAMPLES;

/** The first third is warm-up. The second is compared with the last. */
function findProblems(samples, exitCode) {
  if (exitCode !== 0 || samples.length < SAMPLES)
    return [`The run ended with ${exitCode} after ${samples.length} samples.`];
  const [middle, end] = [1, 2].map((third) => samples.slice((third * SAMPLES) / 3, ((third + 1) * SAMPLES) / 3));
  const typical = (key) => [middle, end].map((part) => median(part.map((sample) => sample[key])));
  const [memory, descriptors] = [typical('megabytes'), typical('descriptors')];
  console.log(`Resident: ${memory.join(' MB, then ')} MB. Descriptors: ${descriptors.join(', then ')}.`);
  return [
    memory[1] > memory[0] * SLACK.ratio + SLACK.megabytes && 'Memory grew.',
    descriptors[1] > descriptors[0] && 'Descriptors leaked.',
  ].filter(Boolean);
}

async function main() {
  const child = fork(path.join(__dirname, '../helpers/soak-load.cjs'), [SAMPLES, periodMs, only], { execPath: minode });
  const watchdog = setTimeout(() => child.kill('SIGKILL'), periodMs + STALL_MS);
  const samples = [];
  child.on('message', (sample) => {
    watchdog.refresh();
    samples.push(sample);
    console.log(
      Object.entries(sample)
        .map((pair) => pair.join(' '))
        .join(', '),
    );
  });
  const [code, signal] = await once(child, 'close');
  clearTimeout(watchdog);
  const problems = findProblems(samples, signal ?? code);
  console.log(problems.join('\n') || 'Flat, and nothing failed.');
  if (problems.length > 0) process.exitCode = 1;
}

main();
