module.exports = lazy.values({}, 'http', ['STATUS_CODES', 'Server', 'ServerResponse', '_connectionListener']);

lazy.values(module.exports, 'internal/http/server', ['kConnectionsCheckingInterval']);
