// Of `v8` minode has the format for storing values. What is about V8 itself throws.

const binding = internalBinding('worker');
const { nodeError } = internalBinding('errors');
const { missingAll, missingClass } = require('internal/shared/unbuilt');

/** @param {unknown} value @returns {Buffer} */
function serialize(value) {
  return binding.serialize(value);
}

/** @param {ArrayBufferView} buffer */
function deserialize(buffer) {
  if (!ArrayBuffer.isView(buffer)) throw nodeError('ERR_INVALID_ARG_TYPE', 'buffer must be a TypedArray or a DataView');
  return binding.deserialize(buffer);
}

module.exports = {
  deserialize,
  serialize,
  ...missingAll('v8', 'cachedDataVersionTag getCppHeapStatistics getHeapCodeStatistics getHeapSnapshot'),
  ...missingAll('v8', 'getHeapSpaceStatistics getHeapStatistics isStringOneByteRepresentation queryObjects'),
  ...missingAll('v8', 'setFlagsFromString setHeapSnapshotNearHeapLimit startCpuProfile writeHeapSnapshot'),
  ...missingAll('v8', 'stopCoverage takeCoverage'),
  GCProfiler: missingClass('v8.GCProfiler', 'start stop'),
  startupSnapshot: {
    ...missingAll('v8.startupSnapshot', 'addDeserializeCallback addSerializeCallback setDeserializeMainFunction'),
    isBuildingSnapshot: () => 0,
  },
};
lazy.values(module.exports, 'internal/v8/serializer', [
  'Serializer',
  'Deserializer',
  'DefaultSerializer',
  'DefaultDeserializer',
]);
lazy.values(module.exports, 'internal/v8/promise-hooks', ['promiseHooks']);
