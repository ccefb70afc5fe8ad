const { missingClass } = require('internal/shared/unbuilt');

module.exports = { WASI: missingClass('wasi.WASI', 'finalizeBindings start initialize getImportObject') };
