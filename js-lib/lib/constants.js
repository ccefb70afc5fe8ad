const { dlopen, errno, priority, signals } = internalBinding('os').constants;

module.exports = Object.freeze({
  ...dlopen,
  ...errno,
  ...priority,
  ...signals,
  ...require('fs').constants,
  ...require('internal/crypto/constants').constants,
});
