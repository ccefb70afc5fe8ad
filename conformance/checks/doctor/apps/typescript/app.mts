import { createServer } from 'node:http';

interface Helpers {
  backOff(attempt: number): Promise<void>;
  hashPassword(password: string): Promise<Buffer>;
  fetchText(url: string, shutdown: AbortSignal): Promise<string>;
  isAvailable(url: string): Promise<boolean>;
}

enum Route {
  Report = '/report',
  Login = '/login',
  Page = '/page',
  Watch = '/watch',
  Export = '/export',
}

const helpers: Helpers = await import(`./${process.argv[2]}.mts`);
const upstream: string = process.argv[3];
const shutdown = new AbortController();

const routes: Record<Route, () => Promise<unknown>> = {
  [Route.Report]: () => helpers.backOff(2),
  [Route.Login]: async () => (await helpers.hashPassword('secret')).length,
  [Route.Page]: async () => {
    const response = await fetch(`${upstream.replace('127.0.0.1', 'localhost')}/small`); // pool-starved
    return response.text();
  },
  [Route.Watch]: () => helpers.fetchText(`${upstream}/small`, shutdown.signal),
  [Route.Export]: () => helpers.isAvailable(`${upstream}/large`),
};

const server = createServer(async (request, response) => {
  response.end(JSON.stringify({ result: await routes[request.url as Route]() }));
});
server.listen(0, '127.0.0.1', () => console.log((server.address() as { port: number }).port));
