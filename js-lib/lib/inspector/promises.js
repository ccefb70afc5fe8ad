const inspector = require('inspector');
const { missingClass } = require('internal/shared/unbuilt');

module.exports = { ...inspector, Session: missingClass('inspector.Session', 'post', inspector.Session) };
