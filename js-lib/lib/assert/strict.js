module.exports = require('internal/assert/variants').strict;
