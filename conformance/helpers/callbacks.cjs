// Small callbacks for cases about order.

/** Makes a callback that prints `text`. */
const say = (text) => () => console.log(text);

/** Holds the thread for `ms` milliseconds, so that timers fall due and jobs finish meanwhile. */
function spin(ms) {
  const until = performance.now() + ms;
  while (performance.now() < until);
}

module.exports = { say, spin };
