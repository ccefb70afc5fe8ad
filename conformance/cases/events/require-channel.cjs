const { tracingChannel } = require('node:diagnostics_channel');

const note = (moment) => (trace) => console.log(moment, trace.id, trace.parentFilename === __filename, Object.keys(trace));
tracingChannel('module.require').subscribe({ start: note('start'), end: note('end'), error: note('error') });
require('node:os');
try {
  require('./absent');
} catch (error) {
  console.log(error.code);
}
