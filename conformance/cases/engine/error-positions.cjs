// Messages and positions are those of the text as written, although the engine runs an edited one.
const attempts = [
  () => { const user = { name: null }; /x/.test('x'); user.name.trim(); },
  () => { const user = {}; user.address.city.trim(); },
  () => { const user = {}; 'é😀'.length; return new user.Account(); },
  () => { const { id } = undefined; return id; },
  () => { for (const item of attempts.length) item(); },
  () => { missing(); },
  () => { const early = late; const late = early; },
];
for (const attempt of attempts) {
  try { attempt(); } catch (error) { console.log(error.message, /:(\d+):/.exec(error.stack.split('\n')[1])[1]); }
}
class Late extends Error { constructor() { super('message'); this.name = 'Late'; } }
class Service { start() { return new Late(); } }
console.log(new Service().start().stack.split('\n', 2).map((line) => line.replace(/\(.*[/\\]/, '(')));
Error.prepareStackTrace = (_, [site]) => [site.getFunctionName(), site.getLineNumber(), site.getColumnNumber()];
console.log((function named() { return new Error().stack; })());
console.log(String((a, b) => a.x.y(a % b, /\d/) + (delete a.z)), String(eval('(class { m(a) { a.length = 0; } })')));
