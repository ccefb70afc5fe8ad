const { fileURLToPath, pathToFileURL, urlToHttpOptions } = require('url');
const { attempt } = require('../../helpers/attempt.cjs');

const url = new URL('../b c^?x=1&x=2#h', 'https://user:pw@MÜNCHEN.example:443/a/z');
console.log(url);
url.searchParams.append('é', 'a b');
url.searchParams.delete('x', '1');
url.port = 8080;
console.log(JSON.stringify(url), urlToHttpOptions(url).auth);
url.search = 'fresh=1';
console.log([...url.searchParams], new URL('///other/', url).href, URL.canParse('nope'), URL.parse('nope'));

const params = new URLSearchParams({ b: 1, a: [2, 3] });
params.set('b', '+');
params.sort();
console.log(params, params.keys(), String(params), params.size);
attempt(() => new URL('nope'));
attempt(() => new URLSearchParams([['lonely']]));

console.log(
  pathToFileURL('/a b/#?%/').href,
  fileURLToPath('file:///a%20b'),
  pathToFileURL('C:\\x', { windows: true }).href,
);
for (const href of ['http://a/', 'file://host/a', 'file:///a%2Fb']) attempt(() => fileURLToPath(href));
