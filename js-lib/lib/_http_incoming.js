module.exports = lazy.values({}, 'http', ['IncomingMessage']);
