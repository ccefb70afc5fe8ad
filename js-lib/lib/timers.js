const { queueMicrotask: _, ...timers } = internalBinding('timers');

module.exports = {
  ...timers,
  get promises() {
    return require('timers/promises');
  },
};
