// Traces `import()`. This file is loaded by the first subscriber, so nothing stands in the loader's way until then.
const binding = internalBinding('module');
const { tracingChannel } = require('internal/events/tracing-channel');

const channel = tracingChannel('module.import');
/** @type {ImportDelegate} */
const load =
  binding.delegateImports((url, attributes, isSource, parentURL) => {
    const trace = { __proto__: null, parentURL, url };
    return /** @type {Promise<unknown>} */ (channel.tracePromise(load, trace, undefined, url, attributes, isSource, parentURL));
  }) ?? binding.importModule;
