/** @type {Record<string, any>} */
const readline = {};
lazy.functions(readline, 'internal/readline/cursor', ['clearLine', 'clearScreenDown', 'cursorTo', 'moveCursor']);
lazy.functions(readline, 'internal/readline/keypress', ['emitKeypressEvents']);
lazy.functions(readline, 'internal/readline/callbacks', ['createInterface']);
lazy.values(readline, 'internal/readline/callbacks', ['Interface', 'promises']);

module.exports = readline;
