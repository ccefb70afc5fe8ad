const { scrypt } = require('node:crypto');
const { Transform } = require('node:stream');
const { promisify } = require('node:util');
const limit = require('p-limit').default(2);

const score = (id) => (id * 7919) % 10_007;

exports.rank = function rank(count) {
  const scores = Array.from({ length: count }, (_, id) => score(id));
  const places = new Map(scores.toSorted((one, other) => other - one).map((own, place) => [own, place]));
  return scores.map((own) => places.get(own));
};

exports.hashPassword = (password) => limit(() => promisify(scrypt)(password, 'salt', 32));

exports.watchPrices = (prices, res) => {
  const send = (price) => res.write(`${price}\n`);
  prices.on('change', send);
  res.on('close', () => prices.off('change', send));
};

exports.toCsv = () =>
  new Transform({
    objectMode: true,
    transform(order, _, done) {
      if (order.total === null) return done();
      done(null, `${order.id},${order.total}\n`);
    },
  });
