// minode has no inspector, so there is never one to name or to close.

const { missing, missingAll, missingClass } = require('internal/shared/unbuilt');

const NETWORK_EVENTS =
  'requestWillBeSent responseReceived loadingFinished loadingFailed dataSent dataReceived webSocketCreated ' +
  'webSocketClosed webSocketHandshakeResponseReceived';
const STORAGE_EVENTS = 'domStorageItemAdded domStorageItemRemoved domStorageItemUpdated domStorageItemsCleared registerStorage';

module.exports = {
  open: missing('inspector.open', 3),
  close() {},
  url: () => undefined,
  waitForDebugger: missing('inspector.waitForDebugger'),
  console: missingAll('inspector.console', 'debug error info log warn dir table trace group groupEnd clear count assert'),
  Session: missingClass('inspector.Session', 'connect connectToMainThread post disconnect', require('events')),
  Network: missingAll('inspector.Network', NETWORK_EVENTS),
  NetworkResources: missingAll('inspector.NetworkResources', 'put'),
  DOMStorage: missingAll('inspector.DOMStorage', STORAGE_EVENTS),
};
