import { readFile } from 'node:fs/promises';
import Fastify from 'fastify';

const { deriveKey, isTitle, keepWarm, ping } = await import(`./${process.argv[2]}.mjs`);
const upstream = process.argv[3];

const app = Fastify();
app.addHook('preHandler', async (request) => {
  request.arrived = Date.now();
});
app.get('/report', async () => ({ isTitle: isTitle('figures for the northern depots!') }));
app.get('/login', async () => ({ size: (await deriveKey('secret')).length }));
app.get('/page', async () => readFile(import.meta.filename)); // pool-starved
app.get('/watch', async (request, reply) => {
  keepWarm(reply.raw);
  return { watching: true };
});
app.get('/export', async () => Promise.all([1, 2, 3, 4].map(() => ping(`${upstream}/small`))));

await app.listen({ port: 0, host: '127.0.0.1' });
console.log(app.server.address().port);
