module.exports = require('internal/stream/passthrough');
