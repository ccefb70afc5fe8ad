// What the cases for web streams and fetch share.
const http = require('http');
const { listen } = require('./raw-http.cjs');

/** An error with its causes, on one line. */
function describe(error) {
  if (!(error instanceof Error)) return String(error);
  return `${error.name} [${error.code}]: ${error.message}${error.cause ? ` <- ${describe(error.cause)}` : ''}`;
}

/** Prints what `action` gives, or how it fails. */
async function report(label, action) {
  try {
    console.log(`${label}:`, await action());
  } catch (error) {
    console.log(`${label}: ${describe(error).replace(/:\d{4,5}\b/g, ':PORT')}`);
  }
}

/** Runs each scene alone, and prints what it noted, with the microtask in which it did. */
async function countMicrotasks(scenes) {
  for (const [name, scene] of Object.entries(scenes)) {
    const notes = [];
    let microtask = 0;
    const tick = () => ++microtask < 60 && queueMicrotask(tick);
    const note = (text) => void notes.push(`${text}@${microtask < 60 ? microtask : 'later'}`);
    const watch = (label, promise) => promise.then(() => note(label), () => note(`${label}!`));
    queueMicrotask(tick);
    scene(note, watch);
    await new Promise(setImmediate);
    console.log(`${name}: ${notes.join(' ')}`);
  }
}

/** Runs `use` with the address of a loopback server. */
async function withServer(onRequest, use, server = http.createServer()) {
  const { port } = await listen(server.on('request', onRequest));
  try {
    await use(`http://127.0.0.1:${port}`, server);
  } finally {
    server.close();
    server.closeAllConnections();
  }
}

module.exports = { countMicrotasks, describe, report, withServer };
