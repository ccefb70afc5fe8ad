const { checkBoolean, checkInteger, checkObject } = internalBinding('validate');

/** @type {Map<string, string>} */
const scriptIds = new Map();

/** @param {CallSite} site */
function describe(site) {
  const scriptName = site.getFileName() ?? '';
  if (!scriptIds.has(scriptName)) scriptIds.set(scriptName, String(scriptIds.size + 1));
  return {
    __proto__: null,
    functionName: site.getFunctionName() ?? '',
    scriptId: scriptIds.get(scriptName),
    scriptName,
    lineNumber: site.getLineNumber(),
    columnNumber: site.getColumnNumber(),
    column: site.getColumnNumber(),
  };
}

/** @param {ReturnType<typeof describe>} site */
function toOriginal(site) {
  const map = require('internal/module/source-map').findSourceMap(site.scriptName);
  const entry = map?.findEntry(Number(site.lineNumber) - 1, Number(site.columnNumber) - 1);
  if (entry?.originalSource === undefined) return site;
  const [lineNumber, column] = [entry.originalLine + 1, entry.originalColumn + 1];
  return { ...site, __proto__: null, functionName: entry.name ?? site.functionName, scriptName: entry.originalSource, lineNumber, columnNumber: column, column };
}

/** @param {number | object | null} [frameCount] @param {{ sourceMap?: boolean }} [options] @returns {object[]} */
function getCallSites(frameCount = 10, options) {
  if (options === undefined && typeof frameCount === 'object') return getCallSites(10, checkObject(frameCount, 'options'));
  if (options !== undefined) checkObject(options, 'options');
  if (options?.sourceMap !== undefined) checkBoolean(options.sourceMap, 'options.sourceMap');
  const count = checkInteger(frameCount, 'frameCount', 1, 200);

  const { prepareStackTrace, stackTraceLimit } = Error;
  try {
    Error.stackTraceLimit = count + 1;
    Error.prepareStackTrace = (_error, sites) => sites;
    /** @type {{ stack: CallSite[] }} */
    const holder = { stack: [] };
    Error.captureStackTrace(holder, getCallSites);
    const maps = internalBinding('module').mapsSources() && options?.sourceMap !== false;
    const sites = holder.stack.map((site) => (maps ? toOriginal(describe(site)) : describe(site)));
    return sites.slice(sites[0]?.functionName === 'getCallSites' ? 1 : 0).slice(0, count);
  } finally {
    Object.assign(Error, { prepareStackTrace, stackTraceLimit });
  }
}

module.exports = { getCallSites };
