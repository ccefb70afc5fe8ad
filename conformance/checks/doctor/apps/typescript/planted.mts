import { scrypt } from 'node:crypto';
import { promisify } from 'node:util';

enum Delay {
  First = 100,
}

export async function backOff(attempt: number): Promise<void> {
  const until: number = performance.now() + Delay.First * 2 ** attempt;
  while (performance.now() < until); // loop-blocked
}

export const hashPassword = (password: string) => promisify(scrypt)(password, 'salt', 32) as Promise<Buffer>;

export async function fetchText(url: string, shutdown: AbortSignal): Promise<string> {
  const request = new AbortController();
  shutdown.addEventListener('abort', () => request.abort()); // leak
  return (await fetch(url, { signal: request.signal })).text();
}

/** The latest answer from each address, for its headers. */
const answers = new Map<string, Response>();

export async function isAvailable(url: string): Promise<boolean> {
  const response = await fetch(url); // stream-stuck
  answers.set(url, response);
  return response.ok;
}
