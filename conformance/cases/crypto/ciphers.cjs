const { createCipheriv, createDecipheriv } = require('crypto');
const { attempt } = require('../../helpers/attempt.cjs');

const key = Buffer.alloc(32, 7);
const text = 'Twenty-one characters, and then some more: é日本';

/** Feeds `input` in uneven pieces, which cut through blocks and characters. */
function inPieces(cipher, input, encoding) {
  const pieces = [[0, 1], [1, 18], [18, 18], [18, 47], [47]].map((range) =>
    cipher.update(input.subarray(...range), undefined, encoding),
  );
  return pieces.join('') + cipher.final(encoding);
}

for (const [mode, ivLength] of [
  ['ecb', 0],
  ['cbc', 16],
  ['ctr', 16],
  ['gcm', 12],
  ['gcm', 20],
]) {
  const [cipher, decipher] = [createCipheriv, createDecipheriv].map((create) =>
    create(`aes-256-${mode}`, key, Buffer.alloc(ivLength, 255)),
  );
  if (mode === 'gcm') for (const side of [cipher, decipher]) side.setAAD(Buffer.from('head')).setAAD(Buffer.from('er'));
  const sealed = inPieces(cipher, Buffer.from(text), 'base64');
  if (mode === 'gcm') decipher.setAuthTag(cipher.getAuthTag());
  console.log(mode, sealed, mode === 'gcm' ? cipher.getAuthTag().toString('hex') : '');
  console.log(inPieces(decipher, Buffer.from(sealed, 'base64'), 'utf8'));
}

const iv = Buffer.alloc(16);
attempt(() => createDecipheriv('aes-256-gcm', key, iv).setAuthTag(iv).final());
attempt(() => createDecipheriv('aes-256-gcm', key, iv).final());
attempt(() => inPieces(createDecipheriv('aes-256-cbc', key, iv), key, 'hex'));
attempt(() => inPieces(createCipheriv('aes-256-cbc', key, iv).setAutoPadding(false), key.subarray(1), 'hex'));
attempt(() => createCipheriv('aes-128-cbc', key, iv));
attempt(() => createCipheriv('aes-256-cbc', key, key));
