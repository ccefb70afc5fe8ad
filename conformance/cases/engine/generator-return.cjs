// Returning from a generator at a yield closes the loops that it is in, on the same turn as in V8.
let turns = 0;
const count = () => { if (++turns < 40) queueMicrotask(count); };
function* source() { try { yield 1; } finally { console.log('closed'); } }
function* relay() { for (const value of source()) yield value; }
const generator = relay();
generator.next();
console.log(generator.return(5));

async function* slowSource() { try { yield 1; } finally { console.log('closed', turns); } }
async function* slowRelay(values) { for await (const value of values) yield value; }
count();
(async () => {
  for (const values of [slowSource(), source(), [1]]) {
    for await (const value of slowRelay(values)) if (value) break;
    console.log(turns);
  }
})();
