module.exports = require('internal/stream/readable');
