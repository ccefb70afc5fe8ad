// The web stream converters of `stream.Duplex`.
module.exports = {
  fromWeb: require('internal/web/streams/from-web').duplexFromWeb,
  toWeb: require('internal/web/streams/to-web').duplexToWeb,
};
