module.exports = require('internal/stream/writable');
