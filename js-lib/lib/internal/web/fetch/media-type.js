const { MIMEType } = require('internal/util/mime');

/** @param {string} text */
function parseMediaType(text) {
  try {
    return new MIMEType(text);
  } catch {
    return undefined;
  }
}

/** The type of a body. Where the header is repeated, the last valid value counts. @param {HeaderList} headers */
function mediaTypeOf(headers) {
  /** @type {InstanceType<typeof MIMEType> | undefined} */
  let found;
  for (const value of headers.get('content-type')?.match(/(?:"(?:\\.|[^"\\])*"?|[^,"])+/g) ?? []) {
    const type = parseMediaType(value);
    if (!type || type.essence === '*/*') continue;
    const charset = found?.essence === type.essence && found.params.get('charset');
    if (charset && !type.params.has('charset')) type.params.set('charset', charset);
    found = type;
  }
  return found;
}

module.exports = { mediaTypeOf, parseMediaType };
