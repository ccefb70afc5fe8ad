// A worker's half is loaded before its script runs, so any other process that gets here is a primary.
const { cluster } = require.loaded('internal/cluster/child')
  ? require('internal/cluster/child')
  : require('internal/cluster/primary');

module.exports = cluster;
