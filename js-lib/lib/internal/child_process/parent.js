// The forked side: connects `process` to the channel that its parent opened.
const { openChannel } = require('internal/child_process/channel');
const { descriptorKind, openStream } = internalBinding('net');

function connect() {
  const { NODE_CHANNEL_FD: descriptor, NODE_CHANNEL_SERIALIZATION_MODE: serialization = 'json' } = process.env;
  delete process.env.NODE_CHANNEL_FD;
  delete process.env.NODE_CHANNEL_SERIALIZATION_MODE;
  const fd = Number(descriptor);
  if (!Number.isInteger(fd) || descriptorKind(fd) !== 'PIPE') return;

  // The channel keeps this process alive only while somebody listens to it.
  const channel = openChannel(process, openStream(fd), serialization, () => {});
  let listeners = 0;
  /** @param {number} change @returns {(event: unknown) => void} */
  const count = (change) => (event) => {
    if (event !== 'message' && event !== 'disconnect') return;
    listeners += change;
    channel.suggestRef(listeners > 0);
  };
  process.on('newListener', count(1)).on('removeListener', count(-1));
  channel.suggestRef(false);
  if (process.env.NODE_UNIQUE_ID) require('internal/cluster/child');
}

module.exports = { connect };
