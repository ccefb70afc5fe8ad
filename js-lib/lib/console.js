module.exports = internalBinding('console').console;
