const { toPath } = internalBinding('fs');
const { checkObject, checkString } = internalBinding('validate');
const { Blob } = require('internal/buffer/blob');
const { asyncIo } = require('internal/fs/forms');

/**
 * The file is read now, where Node reads it when the Blob is.
 * @param {string | Buffer | URL} path
 * @param {{ type?: string }} [options]
 */
exports.openAsBlob = function openAsBlob(path, options = {}) {
  const type = checkString(checkObject(options, 'options').type || '', 'options.type');
  return asyncIo.readFile(toPath(path)).then((contents) => new Blob([contents], { type }));
};
