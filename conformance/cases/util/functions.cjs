const util = require('util');
const { attempt } = require('../../helpers/attempt.cjs');

function Base() {}
function Derived() {}
util.inherits(Derived, Base);
console.log(new Derived() instanceof Base, Derived.super_ === Base);
console.log(util.getSystemErrorName(-2), util.getSystemErrorMessage(-2), util.getSystemErrorMap().get(-13));
console.log(util.parseEnv('# note\nexport A = 1 # one\nB="two\\nlines"\nC=\'#kept\''));
console.log(util.diff(['a', 'b'], ['a', 'c']), util.debuglog('nobody').enabled);
console.log(
  (function where() {
    return util.getCallSites(1)[0].functionName;
  })(),
);
for (const value of [
  new Map(),
  Buffer.alloc(1),
  async () => {},
  new Proxy({}, {}),
  Object(1),
  new Error(),
  new Set().keys(),
]) {
  console.log(
    Object.keys(util.types)
      .filter((name) => util.types[name](value))
      .sort()
      .join(),
  );
}
const type = new util.MIMEType('Text/HTML; Charset="utf 8"; bad; x=1');
console.log(type.essence, [...type.params], String(type));
attempt(() => new util.MIMEType('text'));

process.on('warning', (warning) => console.log(warning.code, warning.message));
const old = util.deprecate(() => {}, 'old is old', 'OLD');
old();
old();

(async () => {
  console.log(await util.promisify((word, callback) => callback(null, word))('promised'));
  await util
    .promisify((callback) => callback('refused'))()
    .catch(console.log);
  const controller = new AbortController();
  const aborted = util.aborted(controller.signal, controller);
  controller.abort();
  await aborted;
  util.callbackify(() => Promise.reject(0))((error) => console.log(error.code, error.reason));
})();
