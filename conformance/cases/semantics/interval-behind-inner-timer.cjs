// An interval rejoins its list after its callback, behind a same-delay timer made in that callback.
const { say, spin } = require('../../helpers/callbacks.cjs');

let beats = 0;
const id = setInterval(() => {
  console.log('beat', ++beats);
  if (beats === 2) return clearInterval(id);
  spin(5);
  setTimeout(say('inner timeout'), 10);
}, 10);
