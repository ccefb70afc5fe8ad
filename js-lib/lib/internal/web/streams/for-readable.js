// The web stream converters of `stream.Readable`.
module.exports = {
  fromWeb: require('internal/web/streams/from-web').readableFromWeb,
  toWeb: require('internal/web/streams/to-web').readableToWeb,
};
