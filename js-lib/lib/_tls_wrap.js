module.exports = lazy.values({}, 'tls', ['TLSSocket', 'Server', 'createServer', 'connect']);
