// minode writes no trace events of Node's, so no category is ever enabled.

const { missing } = require('internal/shared/unbuilt');

module.exports = { createTracing: missing('trace_events.createTracing', 1), getEnabledCategories: () => undefined };
