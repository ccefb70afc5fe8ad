/** The key of a file stream's `FileStreamState`. */
const STATE = Symbol('state');

module.exports = STATE;
