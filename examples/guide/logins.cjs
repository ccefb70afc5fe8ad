const crypto = require('crypto');
const fs = require('fs');

for (let i = 0; i < 36; i++) crypto.scrypt('secret', 'salt', 32, () => {});
fs.readFile(__filename, () => {});
