module.exports = lazy.values({}, 'http', ['Agent', 'globalAgent']);
