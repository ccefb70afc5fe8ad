module.exports = {
  ...internalBinding('timers'),
  get promises() {
    return require('timers/promises');
  },
};
