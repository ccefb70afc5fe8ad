// minode is never a single executable application.

const { missingAll } = require('internal/shared/unbuilt');

module.exports = { isSea: () => false, ...missingAll('sea', 'getAsset getRawAsset getAssetAsBlob getAssetKeys') };
