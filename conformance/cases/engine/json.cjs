// JSON's messages, revivers, replacers and cycles.
for (const text of ['', '{a}', '[1 2]', '{"a":1,}', '"\n"', '01', 'undefined', '<html>'.repeat(9)]) {
  try { JSON.parse(text); } catch (error) { console.log(error.message); }
}
console.log(JSON.parse('{"a":[1.0,2],"__proto__":3}', (key, value, { source }) => (key === '1' ? undefined : source ?? value)));
console.log(JSON.stringify({ a: [undefined, {}], b: new Date(0), c: '\ud800\n', d() {}, e: JSON.rawJSON('1e9') }, null, 1));
const loop = { inner: [] };
loop.inner.push(loop);
try { JSON.stringify(loop); } catch (error) { console.log(error.message); }
