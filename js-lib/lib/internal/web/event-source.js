// `EventSource`, which `--experimental-eventsource` defines.
const { Event, EventTarget, defineEventHandler, dispatchTrusted } = require('internal/events/event-target');
const { defineConstants, exposeWebClass } = require('internal/shared/web-class');
const { fetch } = require('internal/web/fetch/fetch');
const { checkCount } = require('internal/web/fetch/idl');
const { MessageEvent } = require('internal/worker/message-event');

const STATES = { CONNECTING: 0, OPEN: 1, CLOSED: 2 };
const { CONNECTING, OPEN, CLOSED } = STATES;

let hasWarned = false;

class EventSource extends EventTarget {
  #state = CONNECTING;
  #closer = new AbortController();
  #retryMilliseconds = 3000;
  #lastEventId = '';
  /** The fields of the event that is being read. */
  #event = { type: '', id: '', data: /** @type {string[]} */ ([]) };
  #url;
  #withCredentials;

  /** @param {unknown} url @param {{ withCredentials?: unknown } | null} [init] */
  constructor(url, init = undefined) {
    checkCount(arguments.length, 1, 'EventSource constructor');
    super();
    if (!hasWarned) process.emitWarning('EventSource is experimental, expect them to change at any time.', { code: 'UNDICI-ES' });
    hasWarned = true;
    const parsed = URL.parse(`${url}`);
    if (!parsed) throw new DOMException('TypeError: Invalid URL', 'SyntaxError');
    this.#url = parsed.href;
    this.#withCredentials = Boolean(init?.withCredentials);
    this.#connect();
  }

  async #connect() {
    if (this.#state === CLOSED) return;
    const resumption = this.#lastEventId && { 'last-event-id': Buffer.from(this.#lastEventId).toString('latin1') };
    const headers = { accept: 'text/event-stream', ...resumption };
    try {
      const response = await fetch(this.#url, { headers, cache: 'no-store', signal: this.#closer.signal });
      if (response.status !== 200 || !/^\s*text\/event-stream\s*(;|$)/i.test(response.headers.get('content-type') ?? '')) {
        return this.#enter(CLOSED, 'error');
      }
      this.#enter(OPEN, 'open');
      await this.#read(Object(response.body), new URL(response.url).origin);
    } catch {
      // A connection that fails is made again, as one that ends is.
    }
    this.#enter(CONNECTING, 'error');
    if (this.#state !== CLOSED) setTimeout(() => this.#connect(), this.#retryMilliseconds).unref();
  }

  /** @param {number} state @param {string} type */
  #enter(state, type) {
    if (this.#state === CLOSED) return;
    if (state === CLOSED) this.close();
    this.#state = state;
    dispatchTrusted(this, new Event(type));
  }

  /** @param {AsyncIterable<Uint8Array>} body @param {string} origin */
  async #read(body, origin) {
    const decoder = new TextDecoder();
    let [unfinished, endedInReturn] = ['', false];
    this.#event = { type: '', id: this.#lastEventId, data: [] };
    for await (const chunk of body) {
      const text = decoder.decode(chunk, { stream: true });
      const lines = text.slice(endedInReturn && text.startsWith('\n') ? 1 : 0).split(/\r\n|\n|\r/);
      endedInReturn = text === '' ? endedInReturn : text.endsWith('\r');
      lines[0] = unfinished + lines[0];
      unfinished = lines.pop() ?? '';
      for (const line of lines) {
        if (line === '') this.#dispatch(origin);
        else this.#takeField(line);
      }
    }
  }

  /** @param {string} line */
  #takeField(line) {
    const [name] = line.split(':', 1);
    const value = line.slice(name.length + 1).replace(/^ /, '');
    if (name === 'data') this.#event.data.push(value);
    else if (name === 'event') this.#event.type = value;
    else if (name === 'id' && !value.includes('\0')) this.#event.id = value;
    else if (name === 'retry' && /^\d+$/.test(value)) this.#retryMilliseconds = Number(value);
  }

  /** @param {string} origin */
  #dispatch(origin) {
    const { type, id, data } = this.#event;
    this.#event = { type: '', id, data: [] };
    this.#lastEventId = id;
    if (data.length === 0 || this.#state === CLOSED) return;
    dispatchTrusted(this, new MessageEvent(type || 'message', { data: data.join('\n'), lastEventId: id, origin }));
  }

  close() {
    this.#state = CLOSED;
    this.#closer.abort();
  }

  get readyState() {
    return this.#state;
  }

  get url() {
    return this.#url;
  }

  get withCredentials() {
    return this.#withCredentials;
  }
}

for (const type of ['open', 'message', 'error']) defineEventHandler(EventSource.prototype, type);
exposeWebClass(EventSource, STATES);
defineConstants(EventSource.prototype, STATES);

module.exports = { EventSource };
