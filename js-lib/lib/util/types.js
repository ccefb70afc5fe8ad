module.exports = internalBinding('types');
