// The web stream converters of `stream.Writable`.
module.exports = {
  fromWeb: require('internal/web/streams/from-web').writableFromWeb,
  toWeb: require('internal/web/streams/to-web').writableToWeb,
};
