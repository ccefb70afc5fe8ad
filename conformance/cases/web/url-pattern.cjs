const { attempt } = require('../../helpers/attempt.cjs');

const NAMES = ['protocol', 'username', 'password', 'hostname', 'port', 'pathname', 'search', 'hash'];
const BASE = 'https://example.test/shop/index?old#top';

function show(args, ...inputs) {
  attempt(() => {
    const pattern = new URLPattern(...args);
    const groups = (result) => result && Object.assign({}, ...NAMES.map((name) => result[name].groups), result.pathname.groups);
    const results = inputs.map((input) => groups(pattern.exec(input))).map((all) => JSON.stringify(all && Object.entries(all).sort()));
    return [NAMES.map((name) => pattern[name]).join(' | '), pattern.hasRegExpGroups, ...results].join('\n  ');
  });
}

show([{ pathname: '/books/:id(\\d+)/:rest*' }], { pathname: '/books/12/a/b' }, { pathname: '/books/12' }, { pathname: '/books/x' });
show(['http{s}?://:sub.example.test:8080/*.:kind(png|jpg)?size=:size#*'], 'http://img.example.test:8080/a/b.png?size=2#x');
show(['https://:user\\::secret@example.test:443/café'], 'https://me:pw@EXAMPLE.test/caf%C3%A9');
show(['items/:id?', BASE], 'https://example.test/shop/items', 'https://example.test/shop/items/3?any');
show(['?q=:term', BASE], 'https://example.test/shop/index?q=tea');
show(['#:part', BASE], 'https://example.test/shop/index?old#end');
show([{ pathname: '/A{/:b}+{.json}?' }, { ignoreCase: true }], { pathname: '/a/x/y.JSON' }, 'not a URL');
show([{ pathname: '{:a}b/(.*)/{:c\\d}' }], { pathname: 'xb/y/z/wd' });
show(['http://[\\:\\:1]:*/'], 'http://[::1]:99/');
show(['data\\::type,*'], 'data:text/plain,hello');
show(['/relative']);
show([{ pathname: '/:a/:a' }]);
show([{ pathname: '/((a))' }]);
show([1]);
