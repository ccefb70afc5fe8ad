// Emitters made, listened to once and for good, and emitted on.
const SCALE = Number(process.env.BENCH_SCALE ?? 1);
const EventEmitter = require('events');

let total = 0;
const add = (amount) => (total += amount);
for (let i = 0; i < 100_000 * SCALE; i++) {
  const emitter = new EventEmitter().on('data', add).once('end', add);
  for (let j = 0; j < 5; j++) emitter.emit('data', j);
  emitter.emit('end', 1);
}
console.log(total);
