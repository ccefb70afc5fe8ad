module.exports = { urlToHttpOptions: internalBinding('http').urlToHttpOptions };
