module.exports = lazy.values({}, 'http', ['ClientRequest']);
