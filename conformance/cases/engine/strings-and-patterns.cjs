// The replaced string and RegExp methods.
console.log('a,b,,c'.split(',', 3), 'a1b22c'.split(/(\d)+/), 'añ😀'.split(/(?:)/u), ''.split(/x/), 'abc'.indexOf('', 9));
console.log('a.b.c'.replaceAll('.', '[$&$$$`]'), 'x=1'.replace(/(?<key>\w)=(\d)/, '$2:$<key>$3'), RegExp.$1);
console.log('a1b2'.replace(/\d/g, (digit, at) => `${digit}@${at}`), 'aaa'.match(/a*?/g), /b(?<c>c)?/d.exec('ab').indices);
const sticky = /\d/y;
console.log(sticky.test('a1'), ((sticky.lastIndex = 1), sticky.test('a1')), sticky.lastIndex, /^a|b/.test('cb'));
console.log(/\/[/]/.source, new RegExp('/\n').source, /a/g === /a/g, 'a/b'.match('a/b')[0]);
let text = '';
for (let i = 0; i < 400; i++) text += 'abc';
const earlier = text;
let branch = text;
text += 'é';
branch += '€';
text += 1;
console.log(earlier.length, earlier.slice(-2), text.slice(-3), branch.slice(-2));
try { 'x'.repeat(2 ** 30); } catch (error) { console.log(error.message); }
