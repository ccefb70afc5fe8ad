// A pool job that is long finished cannot call back until the running script returns.
const fs = require('fs');
const { spin } = require('../../helpers/callbacks.cjs');

let calledBack = false;
fs.stat(__filename, () => { calledBack = true; console.log('stat'); });
spin(50);
console.log('called back during the script:', calledBack);
