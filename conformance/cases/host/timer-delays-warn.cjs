// A delay out of range becomes 1. Overflow warns each time, and the other two once.
process.removeAllListeners('warning').on('warning', ({ name, message }) => console.log(name, JSON.stringify(message)));
for (const delay of [2 ** 31, Infinity, -1, -2, NaN, 'soon', 0, null, '3', 2.9]) {
  const timer = setTimeout(() => {}, delay);
  console.log(delay, timer._idleTimeout);
}
