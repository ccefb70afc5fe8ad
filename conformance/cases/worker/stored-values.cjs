// v8.serialize writes V8's format, and damaged bytes give an error.
const v8 = require('v8');

const values = [
  null,
  -1,
  1.5,
  'é',
  -(2n ** 64n),
  Object.assign([1], { 2: 3 }),
  { a: [new Date(1)] },
  new Map([[1, /x/gi]]),
  Buffer.from('hi'),
  new Float32Array(1),
];
for (const value of values) console.log(v8.serialize(value).toString('hex'), v8.deserialize(v8.serialize(value)));

const whole = v8.serialize(values);
let refused = 0;
for (let length = 0; length < whole.length; length++) {
  try {
    v8.deserialize(whole.subarray(0, length));
  } catch {
    refused++;
  }
}
console.log(refused === whole.length);
