// Traces `require`. This file is loaded by the first subscriber, so nothing stands in the loader's way until then.
const { Module } = internalBinding('module');
const { tracingChannel } = require('internal/events/tracing-channel');

const channel = tracingChannel('module.require');
/** @type {Function} */
const load = Reflect.get(Module, '_load');

/** @this {unknown} @param {string} id @param {{ filename: string } | null} parent @param {unknown[]} rest */
function _load(id, parent, ...rest) {
  return channel.traceSync(load, { parentFilename: parent?.filename, id }, this, id, parent, ...rest);
}

Object.assign(Module, { _load });
