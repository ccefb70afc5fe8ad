module.exports = require('internal/shared/unbuilt').missing('_stream_wrap', 1);
