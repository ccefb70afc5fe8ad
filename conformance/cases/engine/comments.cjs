// Comments change no result, stay in a function's text, and move no position.
const show = (...values) => console.log(JSON.stringify(values));

const twins = [function () { /* one */ }, function () { /* two */ }, () => /* é😀 */ 1 /* after */, () => /* ü */ 1];
show(...twins.map(String));

const wide = { '😀é': 'ü', method(/* a, */ b) { // tail
  return b.c; /* more
  lines */ }, get x() /* between */ { return 1; } };
show(String(wide.method), String(Object.getOwnPropertyDescriptor(wide, 'x').get));
show(String(class /* c */ A { /* f */ m() { /* g */ } }), String(new Function('a /* p */', '/* b */ return a // e')));
show(String((0, eval)('(function () { /* first */ })')), String((0, eval)('(function () { /* second */ })')));

function split() {
  return /* a comment with a line break
  ends the statement */ 1;
}
function joined() { return /* this one does not */ 2; }
let a = 1, b = 1;
a /*
*/ ++ /**/ b;
show(split(), joined(), a, b, typeof/**/a, a+/**/+b, a/**//b, '/* text */', `// ${/* inner */ a} /**/`, /[/*]\/\/ x/.source);
show(require('vm').runInThisContext('(function () { return /*\u2028*/ 1 })() /* end */ // end'));

const place = (work) => {
  try {
    work();
  } catch (error) {
    show(error.message, error.stack.split('\n')[1].match(/:(\d+:\d+)/)[1]);
  }
};
place(() => /* é😀 */ wide /* x */ .missing /* y */ .deeper);
place(() => { /*
  */ throw /* 😀 */ new Error('made here'); });
place(() => /* before */ wide.nothing(/* inside */));
