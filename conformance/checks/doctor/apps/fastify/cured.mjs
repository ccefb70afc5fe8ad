import { pbkdf2 } from 'node:crypto';
import http from 'node:http';
import { promisify } from 'node:util';
import pLimit from 'p-limit';

const agent = new http.Agent({ keepAlive: true, maxSockets: 2 });
const limit = pLimit(2);

export function isTitle(text) {
  return /^\w+(\s\w+)*$/.test(text);
}

export const deriveKey = (password) => limit(() => promisify(pbkdf2)(password, 'salt', 200_000, 32, 'sha512'));

export function keepWarm(response) {
  const timer = setInterval(() => response.writableEnded || response.write(' '), 30_000);
  response.on('close', () => clearInterval(timer));
}

export function ping(url) {
  return new Promise((resolve, reject) => {
    http.get(url, { agent }, (response) => resolve(response.resume().statusCode)).on('error', reject);
  });
}
