// The job may be done before anything listens for that.
const EventEmitter = require('events');
const fs = require('fs');
const { fixed, file, expect } = require('../helpers/planted-bug.cjs');

const job = new EventEmitter();
let heard = false;
const listen = () => job.once('done', () => { heard = true; });

if (fixed) listen();
fs.access(file('plugin', ''), () => fixed || listen());
fs.readFile(file('input', 'data'), () => job.emit('done'));
process.once('beforeExit', () => expect(heard, true, 'heard the event'));
