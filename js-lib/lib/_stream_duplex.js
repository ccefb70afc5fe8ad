module.exports = require('internal/stream/duplex');
