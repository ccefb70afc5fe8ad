// The connections of `fetch`: each carries one exchange at a time, and waits in a pool between them.
const { newResponseReader } = internalBinding('fetch');
const { setImmediate } = internalBinding('timers');
const { addressOf, dial, proxyFor } = require('internal/web/fetch/dial');

const CONNECT_TIMEOUT = 10_000;
/** How long a server may send nothing while a head or a body is due. */
const SILENCE_TIMEOUT = 300_000;
const IDLE_TIMEOUT = 4000;
const MAX_IDLE_TIMEOUT = 600_000;
/** A connection is given up this long before the server says that it will. */
const IDLE_MARGIN = 2000;

const failures = () => require('internal/web/fetch/failures');

/** The idle connections to each origin, longest idle first. @type {Map<string, Connection[]>} */
const pools = new Map();
/** Those whose exchange ended in this turn of the loop. @type {Connection[]} */
let resting = [];

/**
 * As in Node, a connection is free only from the next check phase, by when a server's close has had a chance to arrive.
 */
function wakeResting() {
  const connections = resting;
  resting = [];
  for (let index = 0; index < connections.length; index++) connections[index].joinPool();
}

class Connection {
  /** @type {Exchange | undefined} */
  #exchange;
  #reader = newResponseReader(require('internal/http/common').MAX_HEADER_SIZE);
  #isConnected = false;
  #isReusable = false;
  #isInterim = false;
  #hasHead = false;
  #isUpgraded = false;
  #idleTimeout = IDLE_TIMEOUT;
  /** The socket's timeout. It is left at the idle one during a short exchange, since changing it costs a timer. */
  #timeout = CONNECT_TIMEOUT;
  /** The last `Keep-Alive` header. @type {string | null} */
  #advice = null;
  #origin;

  /** @param {URL} url @param {string} origin names its pool @param {Net.Socket} [tunnel] */
  constructor(url, origin, tunnel) {
    this.#origin = origin;
    this.socket = dial(url, tunnel).setNoDelay(true).setKeepAlive(true, 60_000).setTimeout(CONNECT_TIMEOUT);
    this.socket
      .once(url.protocol === 'http:' ? 'connect' : 'secureConnect', () => this.#connected())
      .on('data', this.#onData)
      .on('end', this.#onEnd)
      .on('close', this.#onEnd)
      .on('error', (/** @type {unknown} */ error) => this.fail(error))
      .on('timeout', () => this.#timedOut(url));
  }

  /** Gives the exchange an idle connection, or a new one. @param {URL} url @param {Exchange} exchange */
  static assign(url, exchange) {
    const proxy = proxyFor(url);
    const origin = proxy ? `${url.origin} by proxy` : url.origin;
    const pool = pools.get(origin);
    if (proxy && !pool) return Connection.#tunnel(proxy, url, origin, exchange);
    const connection = pool?.shift() ?? new Connection(url, origin);
    if (pool?.length === 0) pools.delete(origin);
    if (connection.#isConnected) setImmediate(Connection.#reuse, connection, url, exchange);
    else connection.#take(exchange);
  }

  /** @param {Http.Proxy} proxy @param {URL} url @param {string} origin @param {Exchange} exchange */
  static #tunnel(proxy, url, origin, exchange) {
    /** @param {unknown} error @param {Net.Socket} [tunnel] */
    const opened = (error, tunnel) => {
      if (exchange.isAborted) return void tunnel?.destroy();
      if (!tunnel) return exchange.fail(error);
      const connection = new Connection(url, origin, tunnel);
      connection.#take(exchange);
      if (connection.socket === tunnel) connection.#connected();
    };
    proxy.tunnel({ ...addressOf(url), timeout: CONNECT_TIMEOUT }, (tunnel) => tunnel, opened);
  }

  /**
   * As in Node, an idle connection is written to only in the next check phase. One that has closed by then is replaced.
   * @param {Connection} connection @param {URL} url @param {Exchange} exchange
   */
  static #reuse(connection, url, exchange) {
    const { socket } = connection;
    if (exchange.isAborted) return connection.joinPool();
    if (socket.destroyed) return Connection.assign(url, exchange);
    connection.#take(exchange);
    exchange.send(socket.ref());
  }

  /** @param {Exchange} exchange */
  #take(exchange) {
    this.#exchange = exchange;
    this.#hasHead = false;
    exchange.connection = this;
  }

  #connected() {
    this.#isConnected = true;
    this.#setTimeout(this.#idleTimeout);
    this.#exchange?.send(this.socket);
  }

  /** @param {number} timeout */
  #setTimeout(timeout) {
    this.#timeout = timeout;
    this.socket.setTimeout(timeout);
  }

  /** @param {URL} url */
  #timedOut(url) {
    if (this.#isUpgraded) return;
    if (!this.#isConnected) {
      const address = `${url.hostname}:${addressOf(url).port}`;
      this.fail(
        failures().connectTimeout(
          `Connect Timeout Error (attempted address: ${address}, timeout: ${CONNECT_TIMEOUT}ms)`,
        ),
      );
    } else if (!this.#exchange) {
      this.fail(undefined);
    } else if (this.#timeout !== SILENCE_TIMEOUT || this.socket.isPaused() || this.#exchange.isSending) {
      this.#setTimeout(SILENCE_TIMEOUT);
    } else {
      this.fail(
        this.#hasHead
          ? failures().bodyTimeout('Body Timeout Error')
          : failures().headersTimeout('Headers Timeout Error'),
      );
    }
  }

  #onData = (/** @type {Buffer} */ chunk) => {
    const left = this.#reader.feed(chunk, this);
    if (!this.#isUpgraded) return;
    this.socket.off('data', this.#onData).off('end', this.#onEnd).off('close', this.#onEnd).setTimeout(0);
    const exchange = this.#exchange;
    this.#exchange = undefined;
    exchange?.receiver.onUpgrade?.(this.socket, chunk.subarray(chunk.length - left));
  };

  /**
   * @param {number} status @param {string} statusText @param {HeaderList} headers @param {boolean} persists
   * @returns {boolean} whether to stop reading
   */
  onHead(status, statusText, headers, persists) {
    const exchange = this.#exchange;
    this.#isUpgraded = status === 101 && exchange?.receiver.onUpgrade !== undefined;
    if (!exchange || status === 100 || (status === 101 && !this.#isUpgraded)) {
      this.fail(this.#socketError(status === 101 ? 'bad upgrade' : 'bad response'));
      return true;
    }
    this.#isInterim = status < 200;
    if (this.#isInterim && !this.#isUpgraded) return false;
    this.#hasHead = true;
    this.#isReusable = persists;
    if (exchange.method === 'HEAD') this.#reader.skipBody();
    this.#heed(headers.get('keep-alive'));
    exchange.receiver.onHead(status, statusText, headers);
    return this.#isUpgraded || this.#exchange !== exchange;
  }

  /** @param {string | null} advice */
  #heed(advice) {
    if (advice === this.#advice) return;
    this.#advice = advice;
    const seconds = /timeout=(\d+)/.exec(advice ?? '')?.[1];
    this.#idleTimeout = seconds ? Math.min(Number(seconds) * 1000 - IDLE_MARGIN, MAX_IDLE_TIMEOUT) : IDLE_TIMEOUT;
  }

  /** @param {Uint8Array} chunk */
  onBody(chunk) {
    if (this.#exchange?.receiver.onBody(chunk) === false) this.socket.pause();
  }

  onEnd() {
    const exchange = this.#exchange;
    if (this.#isInterim || !exchange) return;
    this.#exchange = exchange.connection = undefined;
    if (this.#isReusable && !exchange.isLast && !exchange.isSending && this.#idleTimeout > 0) {
      if (resting.push(this) === 1) setImmediate(wakeResting);
    } else {
      this.socket.destroy();
    }
    exchange.stopSending(undefined);
    exchange.receiver.onEnd();
  }

  /** @param {string} code @param {string} reason */
  onFault(code, reason) {
    if (code === 'HPE_HEADER_OVERFLOW') this.fail(failures().headersOverflow('Headers Overflow Error'));
    else this.fail(failures().parser(`Response does not match the HTTP/1.1 protocol (${reason})`, { code: undefined }));
  }

  #onEnd = () => {
    if (this.#exchange && this.#hasHead && this.#reader.finish()) this.onEnd();
    if (!this.#exchange) return this.fail(undefined);
    if (!this.#hasHead || this.#isReusable) return this.fail(this.#socketError('other side closed'));
    this.fail(failures().responseLength('Response body length does not match content-length header'));
  };

  /** @param {string} message */
  #socketError(message) {
    const { localAddress, localPort, remoteAddress, remotePort, remoteFamily, bytesWritten, bytesRead } = this.socket;
    const socket = {
      localAddress,
      localPort,
      remoteAddress,
      remotePort,
      remoteFamily,
      timeout: undefined,
      bytesWritten,
      bytesRead,
    };
    return failures().socket(message, { socket });
  }

  joinPool() {
    const { socket } = this;
    if (socket.destroyed) return;
    socket.unref();
    if (socket.isPaused()) socket.resume();
    if (this.#timeout !== this.#idleTimeout) this.#setTimeout(this.#idleTimeout);
    const pool = pools.get(this.#origin);
    if (pool) pool.push(this);
    else pools.set(this.#origin, [this]);
  }

  /** Closes the connection, and fails the exchange on it if there is one. @param {unknown} error */
  fail(error) {
    const others = pools.get(this.#origin)?.filter((connection) => connection !== this);
    if (others?.length) pools.set(this.#origin, others);
    else pools.delete(this.#origin);
    const exchange = this.#exchange;
    this.#exchange = undefined;
    this.socket.destroy();
    exchange?.fail(error);
  }
}

module.exports = { Connection };
