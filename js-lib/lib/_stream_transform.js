module.exports = require('internal/stream/transform');
