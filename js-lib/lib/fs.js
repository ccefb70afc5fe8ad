// Nearly every script loads this, so even its list of what js-lib defines is native.
module.exports = internalBinding('fs').publicModule;
