// Programs put `new` before functions that are no classes, which works wherever Node writes one with `function`.
console.log(new Buffer.from('ab'), new Buffer.alloc(2, 1), new Buffer.allocUnsafeSlow(3).length, new Buffer.concat([]));
console.log(new (require('node:url').parse)('http://a/b').pathname, new (require('node:crypto').createHash)('md5').digest('hex'));
