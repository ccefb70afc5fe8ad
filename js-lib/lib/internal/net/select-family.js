// autoSelectFamily: a name's addresses are tried one at a time, alternating between IPv6 and IPv4.
const { answerError, attempt, connectToAddress, failSoon, finish } = require('internal/net/connect');
const { errnoError } = internalBinding('errors');
const { ETIMEDOUT } = internalBinding('net');

/**
 * @param {Net.Socket} socket @param {Net.Route} route @param {number} timeout
 * @returns {(failure: Error | null, answers: Net.Answer[]) => void} the lookup's callback
 */
function onAddresses(socket, route, timeout) {
  return (failure, answers) => {
    if (!socket.connecting) return;
    if (failure) {
      socket.emit('lookup', failure, undefined, undefined, route.host);
      return failSoon(socket, failure);
    }
    const usable = [];
    for (const { address, family } of answers) {
      socket.emit('lookup', null, address, family, route.host);
      if (!socket.connecting) return;
      if (!answerError(route, address, family)) usable.push({ address, family });
    }
    const addresses = alternate(usable);
    if (addresses.length === 0) {
      return failSoon(socket, /** @type {Error} */ (answerError(route, answers[0]?.address, answers[0]?.family)));
    }
    socket._unrefTimer();
    if (addresses.length === 1) connectToAddress(socket, route, addresses[0]);
    else tryInTurn(socket, route, addresses, timeout);
  };
}

/** @param {Net.Answer[]} answers @returns {string[]} without repeats, starting with the first answer's family */
function alternate(answers) {
  /** @param {boolean} leading */
  const pick = (leading) => {
    const ofFamily = answers.filter(({ family }) => (family === answers[0].family) === leading);
    return [...new Set(ofFamily.map(({ address }) => address))];
  };
  const first = pick(true);
  const second = pick(false);
  const paired = first.flatMap((address, index) => (index < second.length ? [address, second[index]] : [address]));
  return paired.concat(second.slice(first.length));
}

/** A descriptor that failed to connect cannot try again. @param {Net.Socket} socket */
function replaceHandle(socket) {
  const spent = socket._handle;
  socket._attach(socket._createHandle(false));
  if (!spent?.hasRef()) socket.unref();
  socket._sockname = null;
  spent?.close();
}

/** @param {Net.Socket} socket @param {Net.Route} route @param {string[]} addresses @param {number} timeout */
function tryInTurn(socket, route, addresses, timeout) {
  /** @type {NodeError[]} */
  const failures = [];
  /** @type {TimerHandle | undefined} */
  let timer;
  const stopTimer = () => timer?.close();
  socket.autoSelectFamilyAttemptedAddresses = [];
  socket.once('close', stopTimer);

  /** @param {Error} [failure] */
  function settle(failure) {
    stopTimer();
    if (!socket.connecting) return;
    if (!failure) return finish(socket.off('close', stopTimer));
    if (failures.push(/** @type {NodeError} */ (failure)) === addresses.length) {
      return void socket.destroy(Object.assign(new AggregateError(failures), { code: failures[0].code }));
    }
    replaceHandle(socket);
    start(addresses[failures.length]);
  }

  /** @param {string} address */
  function giveUp(address) {
    if (!socket.connecting) return;
    socket.emit('connectionAttemptTimeout', address, route.port, address.includes(':') ? 6 : 4);
    settle(require('internal/net/errors').addressError(errnoError(ETIMEDOUT, 'connect'), address, route.port));
  }

  /** @param {string} address */
  function start(address) {
    socket.autoSelectFamilyAttemptedAddresses?.push(`${address}:${route.port}`);
    const isLast = failures.length === addresses.length - 1;
    if (!isLast) timer = internalBinding('timers').setTimeout(giveUp, timeout, address);
    attempt(socket, route, address, settle);
  }

  start(addresses[0]);
}

module.exports = { onAddresses };
