const { format, formatWithOptions, stripVTControlCharacters, styleText } = require('util');

const cyclic = {};
cyclic.self = cyclic;
console.log(format('%s %s %s %s', -0, 1n, { a: { b: 1 } }, { toString: () => 'own' }));
console.log(format('%d %i %f %d', '0x10', 4.9, '1.5px', Symbol()));
console.log(format('%j %j %O %o', [1], cyclic, { a: 1 }, [2]));
console.log(format('100%% %c%x %s', 'css'), format('%s', 'extra', 'words', { too: 1 }), format('%%'));
const colored =
  formatWithOptions({ colors: true }, 'plain', 1) + styleText(['bold', 'red'], '!', { validateStream: false });
console.log(JSON.stringify(colored), stripVTControlCharacters(colored));
