const { inspect, format, formatWithOptions, stripVTControlCharacters } = internalBinding('inspect');
const { isDeepStrictEqual, isPartialDeepStrictEqual, parseEnv } = internalBinding('util');

const util = {
  format,
  formatWithOptions,
  inspect,
  isDeepStrictEqual,
  isPartialDeepStrictEqual,
  parseEnv,
  stripVTControlCharacters,
  types: internalBinding('types'),
};

lazy.functions(util, 'internal/util/inherits', ['inherits']);
lazy.values(util, 'internal/util/promisify', ['promisify']);
lazy.functions(util, 'internal/util/callbackify', ['callbackify']);
lazy.functions(util, 'internal/util/deprecate', ['deprecate', 'isArray', '_extend']);
lazy.functions(util, 'internal/util/debuglog', ['debug', 'debuglog']);
lazy.functions(util, 'internal/util/style_text', ['styleText']);
lazy.functions(util, 'internal/util/parse_args', ['parseArgs']);
lazy.functions(util, 'internal/util/call_sites', ['getCallSites']);
lazy.functions(util, 'internal/util/small', ['aborted', 'diff', 'markPromiseAsHandled', 'toUSVString']);
lazy.functions(util, 'internal/util/system_errors', [
  'getSystemErrorMap',
  'getSystemErrorMessage',
  'getSystemErrorName',
  'convertProcessSignalToExitCode',
  '_errnoException',
  '_exceptionWithHostPort',
]);
lazy.functions(util, 'internal/events/transferable-signal', ['transferableAbortController', 'transferableAbortSignal']);
lazy.values(util, 'internal/util/mime', ['MIMEType', 'MIMEParams']);
lazy.values(util, 'internal/buffer/text', ['TextDecoder', 'TextEncoder']);

module.exports = util;
