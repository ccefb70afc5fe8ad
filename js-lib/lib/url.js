const { URL, URLSearchParams, domainToASCII, domainToUnicode, fileURLToPath, fileURLToPathBuffer, pathToFileURL } =
  internalBinding('url');

const url = { URL, URLSearchParams, domainToASCII, domainToUnicode, pathToFileURL, fileURLToPath, fileURLToPathBuffer };

lazy.values(url, 'internal/url/legacy', ['Url']);
lazy.values(url, 'internal/web/url-pattern/class', ['URLPattern']);
lazy.functions(url, 'internal/url/legacy', ['parse', 'format', 'resolve', 'resolveObject']);
lazy.functions(url, 'internal/url/http_options', ['urlToHttpOptions']);

module.exports = url;
