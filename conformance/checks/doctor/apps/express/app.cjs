const { EventEmitter } = require('node:events');
const { Readable, pipeline } = require('node:stream');
const express = require('express');

const { hashPassword, rank, toCsv, watchPrices } = require(`./${process.argv[2]}.cjs`);

const prices = new EventEmitter().setMaxListeners(0);
const orders = Array.from({ length: 40 }, (_, id) => ({ id, total: id === 7 ? null : id * 3 }));
const api = express.Router();

api.get('/report', (req, res) => res.json(rank(8000).slice(0, 3)));
api.get('/login', (req, res, next) => hashPassword('secret').then((hash) => res.json({ size: hash.length }), next));
api.get('/page', (req, res) => res.sendFile(__filename, { dotfiles: 'allow' })); // pool-starved
api.get('/watch', (req, res) => {
  watchPrices(prices, res);
  res.json({ watching: true });
});
api.get('/export', (req, res) => pipeline(Readable.from(orders), toCsv(), res, () => {}));

const server = express().use(express.json()).use(api).listen(0, '127.0.0.1', () => console.log(server.address().port));
