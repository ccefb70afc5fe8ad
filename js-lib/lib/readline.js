const cursor = lazy.functions({}, 'internal/readline/cursor', ['clearLine', 'clearScreenDown', 'cursorTo', 'moveCursor']);
const keys = lazy.functions(cursor, 'internal/readline/keypress', ['emitKeypressEvents']);
const functions = lazy.functions(keys, 'internal/readline/callbacks', ['createInterface']);

module.exports = lazy.values(functions, 'internal/readline/callbacks', ['Interface', 'promises']);
