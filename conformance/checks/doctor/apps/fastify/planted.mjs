import { pbkdf2 } from 'node:crypto';
import http from 'node:http';
import { promisify } from 'node:util';

const agent = new http.Agent({ keepAlive: true, maxSockets: 2 });

export function isTitle(text) {
  return /^(\w+\s?)*$/.test(text); // loop-blocked
}

export const deriveKey = (password) => promisify(pbkdf2)(password, 'salt', 200_000, 32, 'sha512');

export function keepWarm(response) {
  setInterval(() => response.writableEnded || response.write(' '), 30_000); // leak
}

export function ping(url) {
  return new Promise((resolve, reject) => {
    http.get(url, { agent }, (response) => resolve(response.statusCode)).on('error', reject); // stream-stuck
  });
}
