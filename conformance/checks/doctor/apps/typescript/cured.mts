import { scrypt } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import pLimit from 'p-limit';

enum Delay {
  First = 100,
}

const limit = pLimit(2);

export async function backOff(attempt: number): Promise<void> {
  await sleep(Delay.First * 2 ** attempt);
}

export const hashPassword = (password: string) => limit(() => promisify(scrypt)(password, 'salt', 32) as Promise<Buffer>);

export async function fetchText(url: string, shutdown: AbortSignal): Promise<string> {
  const request = new AbortController();
  const abort = () => request.abort();
  shutdown.addEventListener('abort', abort);
  try {
    return await (await fetch(url, { signal: request.signal })).text();
  } finally {
    shutdown.removeEventListener('abort', abort);
  }
}

/** The latest answer from each address, for its headers. */
const answers = new Map<string, Response>();

export async function isAvailable(url: string): Promise<boolean> {
  const response = await fetch(url);
  await response.body?.cancel();
  answers.set(url, response);
  return response.ok;
}
