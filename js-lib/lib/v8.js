// Of `v8` minode has the format for storing values and the size of the heap. What is about V8 itself throws.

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

function refuseSnapshot() {
  throw nodeError('ERR_NOT_BUILDING_SNAPSHOT');
}

module.exports = {
  deserialize,
  serialize,
  ...missingAll('v8', 'cachedDataVersionTag getCppHeapStatistics getHeapCodeStatistics getHeapSnapshot'),
  ...missingAll('v8', 'isStringOneByteRepresentation queryObjects'),
  ...missingAll('v8', 'setHeapSnapshotNearHeapLimit startCpuProfile writeHeapSnapshot'),
  ...missingAll('v8', 'stopCoverage takeCoverage'),
  GCProfiler: missingClass('v8.GCProfiler', 'start stop'),
  startupSnapshot: {
    addDeserializeCallback: refuseSnapshot,
    addSerializeCallback: refuseSnapshot,
    setDeserializeMainFunction: refuseSnapshot,
    isBuildingSnapshot: () => 0,
  },
};
lazy.values(module.exports, 'internal/v8/serializer', [
  'Serializer',
  'Deserializer',
  'DefaultSerializer',
  'DefaultDeserializer',
]);
lazy.functions(module.exports, 'internal/v8/heap', ['getHeapSpaceStatistics', 'getHeapStatistics', 'setFlagsFromString']);
lazy.values(module.exports, 'internal/v8/promise-hooks', ['promiseHooks']);
