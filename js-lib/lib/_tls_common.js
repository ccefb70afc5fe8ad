module.exports = lazy.values({}, 'tls', ['SecureContext', 'createSecureContext']);
