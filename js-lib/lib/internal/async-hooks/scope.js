// Which asynchronous resource is running.
const { announce, runningTask } = internalBinding('async_context');

/** Those whose callbacks are on the stack, the innermost last. @type {AsyncRecord[]} */
const running = [];

const scope = {
  /** Absent until a program uses the hooks. @type {AsyncHooks | undefined} */
  hooks: undefined,

  /** @returns {AsyncRecord | undefined} */
  current: () => running[running.length - 1],

  /** @returns {number} */
  id: () => scope.current()?.id ?? runningTask(),

  /** @param {AsyncRecord} record */
  enter(record) {
    if (this.hooks) announce();
    running.push(record);
    this.hooks?.emit('before', record.id);
  },

  /** For a callback that is running already. @param {AsyncRecord} record */
  resume: (record) => void running.push(record),

  /** @param {AsyncRecord} record */
  leave(record) {
    if (this.hooks) announce();
    this.hooks?.emit('after', record.id);
    running.pop();
  },
};

module.exports = { scope };
