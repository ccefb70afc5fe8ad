// The `onread` option: reads go to the caller's buffer and callback instead of the stream's buffer.

/** @param {Net.Socket} socket @param {Net.OnRead} onread */
function useOwnBuffer(socket, { buffer, callback }) {
  if (typeof callback !== 'function') return;
  const nextBuffer = typeof buffer === 'function' ? buffer : () => buffer;
  let current = nextBuffer();
  if (!(current instanceof Uint8Array)) return;

  /** @param {Uint8Array} bytes no more than fit @returns {number} how many the next read may take */
  const receive = (bytes) => {
    current.set(bytes);
    if (callback.call(socket, bytes.length, current) === false) socket._handle?.readStop();
    const next = nextBuffer();
    if (next instanceof Uint8Array) current = next;
    return current.length;
  };
  socket._onread = { receive, size: current.length };
}

module.exports = { useOwnBuffer };
