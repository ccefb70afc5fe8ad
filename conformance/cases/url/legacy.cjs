const querystring = require('querystring');
const url = require('url');

for (const text of [
  'HTTP://u:p%40@Ünï.example:80/a b?x=1#h',
  '/only/path?q',
  'mailto:a@b.example',
  'http://[::1]:8/',
]) {
  console.log(JSON.stringify(url.parse(text, true)));
}
console.log(url.format({ protocol: 'https', hostname: '::1', port: 1, pathname: 'a?b', query: { list: [1, 2] } }));
for (const reference of ['../x', '//other', '?q', '#h', '/', 'ftp://z'])
  console.log(url.resolve('http://h/a/b/c?old', reference));

console.log(querystring.parse('a=1&a=2&b=x+y%21&c&%zz=%E2'), querystring.parse('a:1;b:2', ';', ':', { maxKeys: 1 }));
console.log(querystring.stringify({ a: [1, 'é'], b: true, c: {}, 'd e': NaN }));
