// Patterns that are given to the matcher in another spelling.
function attempt(source, flags, input) {
  try {
    return JSON.stringify(new RegExp(source, flags).exec(input));
  } catch (error) {
    return error.name;
  }
}
const sets = ['[:;]', '[^:;a]', '[!-/]', '[!-\\/]', '[*+?.$^]', '[[:;]--[:]]', '[[:;]&&;]', '[&:]', '[::]', '[\\q{:;|a}]'];
for (const set of [...sets, '[\\b]', '[\\p{Script=Latin}=<]', '[[^^]&&[^a]]']) {
  console.log(set, attempt(`${set}+`, 'v', 'a:;&^.\b=b'));
}

console.log(['aa', 'bb', 'ab', 'ba'].map((input) => attempt('(?:(?<x>a)|(?<x>b))\\k<x>', '', input)));
console.log(attempt('(a)[(](?<=.)(?<n>b)\\k<n>1', '', 'a(bb1'), attempt('\\k<n>', '', 'k<n>'), attempt('(?<n>a)\\k<m>'));
console.log(new RegExp('(?<𝑓>a)\\k<𝑓>').exec('aa').groups);

const words = Array.from({ length: 700 }, (_, i) => (i % 100 === 99 ? `(w${i})` : `w${i}`));
for (const source of [`^(?:${words.join('|')})$`, `${words.join('$|')}$`, `(?<=${words.join('|')})$`]) {
  const pattern = new RegExp(source);
  console.log(words.every((_, i) => pattern.test(`w${i}`)), pattern.test('x'), pattern.exec('w299').indexOf('w299', 1));
}
