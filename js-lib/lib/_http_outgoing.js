const checks = ['isValidHeaderName', 'isValidHeaderValue', 'validateHeaderName', 'validateHeaderValue'];

module.exports = lazy.values({}, 'http', [...checks, 'OutgoingMessage']);
