// The 'http' entries of perf_hooks. This file is loaded by the first observer that asks for them.

const { subscribe } = require('diagnostics_channel');
const { INTERNAL, PerformanceEntry } = require('internal/perf/entries');

const { now } = internalBinding('perf_hooks');

/** @type {WeakMap<object, number>} by request */
const startTimes = new WeakMap();

/** @param {{ request: object }} message */
function start({ request }) {
  startTimes.set(request, now());
}

/**
 * @param {string} name @param {object} request @param {object} req what the entry says of the request
 * @param {Http.Incoming | Http.Response} response @param {object} headers the response's
 */
function finish(name, request, req, { statusCode, statusMessage }, headers) {
  const startTime = startTimes.get(request);
  if (startTime === undefined) return;
  const detail = { req, res: { statusCode, statusMessage, headers } };
  const entry = new PerformanceEntry(INTERNAL, {
    name,
    entryType: 'http',
    startTime,
    duration: now() - startTime,
    detail,
  });
  require('internal/perf/observer').publish(entry);
}

/** @param {{ request: Http.Incoming, response: Http.Response }} message */
function finishServing({ request, response }) {
  const { method, url, headers } = request;
  finish('HttpRequest', request, { method, url, headers }, response, response.getHeaders());
}

/** @param {{ request: Http.Request, response: Http.Incoming }} message */
function finishFetching({ request, response }) {
  const req = {
    method: request.method,
    url: `${request.protocol}//${request.host}${request.path}`,
    headers: request.getHeaders(),
  };
  finish('HttpClient', request, req, response, response.headers);
}

subscribe('http.server.request.start', start);
subscribe('http.server.response.finish', finishServing);
subscribe('http.client.request.start', start);
subscribe('http.client.response.finish', finishFetching);
