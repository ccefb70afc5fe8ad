// An agent's second connection resumes the session of its first, until the server changes its ticket keys.
const { once } = require('events');
const https = require('https');
const { identity, listen, pem } = require('../../helpers/tls.cjs');

(async () => {
  for (const maxVersion of ['TLSv1.2', 'TLSv1.3']) {
    const server = https.createServer({ ...identity('good'), maxVersion }, (req, res) =>
      res.end(`${req.socket.isSessionReused()}`),
    );
    const options = { ...(await listen(server)), agent: new https.Agent({ ca: pem('root.crt') }) };
    const get = async () => {
      const [res] = await once(https.get(options), 'response');
      console.log(maxVersion, res.socket.authorized, res.socket.isSessionReused(), `${await res.toArray()}`);
    };
    await get();
    await get();
    server.setTicketKeys(Buffer.alloc(48, 1));
    await get();
    server.close();
  }
})();
