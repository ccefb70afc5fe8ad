module.exports = internalBinding('path');
