const { scrypt } = require('node:crypto');
const { Transform } = require('node:stream');
const { promisify } = require('node:util');

const score = (id) => (id * 7919) % 10_007;

exports.rank = function rank(count) {
  const scores = Array.from({ length: count }, (_, id) => score(id));
  return scores.map((own) => scores.filter((other) => other > own).length); // loop-blocked
};

exports.hashPassword = (password) => promisify(scrypt)(password, 'salt', 32);

exports.watchPrices = (prices, res) => {
  prices.on('change', (price) => res.write(`${price}\n`)); // leak
};

exports.toCsv = () =>
  new Transform({
    objectMode: true,
    transform(order, _, done) { // stream-stuck
      if (order.total === null) return;
      done(null, `${order.id},${order.total}\n`);
    },
  });
