// A small TypeScript service that asks two suppliers with fetch, and answers with the first quote to arrive.
//   minode examples/service/prices.mts
//   minode explore examples/service/prices.mts      lists both answers

import { createServer, type RequestListener, type Server } from 'node:http';
import { once } from 'node:events';
import type { AddressInfo } from 'node:net';

interface Quote {
  supplier: string;
  price: number;
}

const servers: Server[] = [];

async function serve(handler: RequestListener): Promise<string> {
  const server = createServer(handler).listen(0, '127.0.0.1');
  servers.push(server);
  await once(server, 'listening');
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
}

const supplier = (quote: Quote): Promise<string> => serve((_request, response) => response.end(JSON.stringify(quote)));
const ask = async (url: string): Promise<Quote> => (await fetch(url)).json() as Promise<Quote>;

const suppliers = [await supplier({ supplier: 'north', price: 12 }), await supplier({ supplier: 'south', price: 9 })];

const service = await serve(async (_request, response) => {
  const quotes = suppliers.map(ask);
  const first = await Promise.race(quotes);
  await Promise.all(quotes);
  response.end(JSON.stringify(first));
});

console.log(await ask(service));
for (const server of servers) server.close();
