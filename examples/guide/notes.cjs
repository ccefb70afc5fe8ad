const fs = require('fs/promises');

exports.save = (file, text) => fs.writeFile(file, text);
exports.load = (file) => fs.readFile(file, 'utf8');
