const { errorOrDestroy } = internalBinding('stream');

/**
 * `Readable#wrap`: feeds this stream from one that only emits `data` and `end`.
 * @this {Readable}
 * @param {AnyStream} old
 */
function wrap(old) {
  let held = false;
  old.on('data', (/** @type {unknown} */ chunk) => {
    if (this.push(chunk) || !old.pause) return;
    held = true;
    old.pause();
  });
  old.on('end', () => this.push(null));
  old.on('error', (/** @type {unknown} */ error) => errorOrDestroy(this, error));
  for (const event of ['close', 'destroy']) old.on(event, () => this.destroy());

  this._read = () => {
    if (!held || !old.resume) return;
    held = false;
    old.resume();
  };
  for (const [name, member] of Object.entries(old)) {
    if (typeof member === 'function' && Reflect.get(this, name) === undefined) Reflect.set(this, name, member.bind(old));
  }
  return this;
}

module.exports = { wrap };
