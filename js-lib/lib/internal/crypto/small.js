// The functions of `crypto` that need no more than a few lines.
const { randomUUID } = internalBinding('crypto');
const { notBuilt } = internalBinding('errors');

/** The time in milliseconds takes the place of the first 48 random bits. @param {object} [options] */
function randomUUIDv7(options) {
  const random = randomUUID(options);
  const time = Date.now().toString(16).padStart(12, '0');
  return `${time.slice(0, 8)}-${time.slice(8)}-7${random.slice(15)}`;
}

/** @param {unknown} isOn */
function setFips(isOn) {
  if (isOn) throw notBuilt('FIPS mode');
}

/** As on a Node that was started without `--secure-heap`. */
const secureHeapUsed = () => ({ total: 0, used: 0, utilization: NaN, min: 2 });

module.exports = { randomUUIDv7, secureHeapUsed, setFips };
