// Listeners add and remove one another at random while events are dispatched.
let seed = 7;
const below = (count) => (seed = (seed * 48271) % 2147483647) % count;

for (let round = 0; round < 40; round++) {
  const target = new EventTarget();
  require('events').setMaxListeners(0, target);
  const calls = [];
  const change = () => {
    const listener = listeners[below(listeners.length)];
    const options = { capture: below(3) === 0, once: below(4) === 0 };
    if (below(5) < 3) target.addEventListener('x', listener, options);
    else target.removeEventListener('x', listener, options);
  };
  const listeners = [...'abcde'].map((name, index) => {
    const run = (event) => {
      calls.push(name);
      if (calls.length < 60) for (let count = below(4); count > 0; count--) change();
      if (below(25) === 0) event.stopImmediatePropagation();
    };
    return index % 2 ? { handleEvent: run } : run;
  });
  for (let dispatch = 0; dispatch < 4; dispatch++) {
    for (let count = 0; count < 4; count++) change();
    target.dispatchEvent(new Event('x'));
    calls.push(' ');
  }
  console.log(calls.join('').trimEnd());
}
