type Loaded<Id, Name extends PropertyKey> = Id extends keyof LazyFiles
  ? Pick<LazyFiles[Id], Name & keyof LazyFiles[Id]>
  : Record<Name, any>;
type ExportOf<Id> = Id extends keyof LazyFiles ? keyof LazyFiles[Id] : string;
type AddLazily = <T extends object, Id extends string, Name extends ExportOf<Id>>(
  target: T,
  id: Id,
  names: Name[],
) => T & Loaded<Id, Name>;

declare const lazy: {
  /** Adds plain functions that load the file on their first call. */
  functions: AddLazily;
  /** Adds accessors that load the file when they are first read. */
  values: AddLazily;
};

/** The checker follows an id to its file only in `require`, so the files that `lazy` loads are listed. */
interface LazyFiles {
  'internal/v8/heap': typeof import('../lib/internal/v8/heap');
  'internal/assert/call_tracker': typeof import('internal/assert/call_tracker');
  'internal/assert/error': typeof import('internal/assert/error');
  'internal/assert/falsy': typeof import('internal/assert/falsy');
  'internal/assert/match': typeof import('internal/assert/match');
  'internal/assert/throws': typeof import('internal/assert/throws');
  'internal/assert/variants': typeof import('internal/assert/variants');
  'internal/buffer/blob': typeof import('internal/buffer/blob');
  'internal/buffer/text': typeof import('internal/buffer/text');
  'internal/child_process/child': typeof import('internal/child_process/child');
  'internal/child_process/fork': typeof import('internal/child_process/fork');
  'internal/child_process/sync': typeof import('internal/child_process/sync');
  'internal/crypto/agreement': typeof import('internal/crypto/agreement');
  'internal/crypto/cipher': typeof import('internal/crypto/cipher');
  'internal/crypto/constants': typeof import('internal/crypto/constants');
  'internal/crypto/deprecated': typeof import('internal/crypto/deprecated');
  'internal/crypto/generate': typeof import('internal/crypto/generate');
  'internal/crypto/hash': typeof import('internal/crypto/hash');
  'internal/crypto/keys': typeof import('internal/crypto/keys');
  'internal/crypto/prime': typeof import('internal/crypto/prime');
  'internal/crypto/random_int': typeof import('internal/crypto/random_int');
  'internal/crypto/rsa': typeof import('internal/crypto/rsa');
  'internal/crypto/sign': typeof import('internal/crypto/sign');
  'internal/crypto/webcrypto': typeof import('internal/crypto/webcrypto');
  'internal/dgram/options': typeof import('internal/dgram/options');
  'internal/dns/callbacks': typeof import('internal/dns/callbacks');
  'internal/dns/promised': typeof import('internal/dns/promised');
  'internal/events/async-resource': typeof import('internal/events/async-resource');
  'internal/events/mishaps': typeof import('internal/events/mishaps');
  'internal/events/statics': typeof import('internal/events/statics');
  'internal/events/tracing-channel': typeof import('internal/events/tracing-channel');
  'internal/events/transferable-signal': typeof import('internal/events/transferable-signal');
  'internal/events/waiting': typeof import('internal/events/waiting');
  'internal/fs/file-handle': typeof import('internal/fs/file-handle');
  'internal/fs/promised': typeof import('internal/fs/promised');
  'internal/http/agent': typeof import('internal/http/agent');
  'internal/http/incoming': typeof import('internal/http/incoming');
  'internal/http/outgoing': typeof import('internal/http/outgoing');
  'internal/http/request': typeof import('internal/http/request');
  'internal/http/response': typeof import('internal/http/response');
  'internal/http/server': typeof import('internal/http/server');
  'internal/http/status-codes': typeof import('internal/http/status-codes');
  'internal/https/agent': typeof import('internal/https/agent');
  'internal/https/server': typeof import('internal/https/server');
  'internal/module/extras': typeof import('internal/module/extras');
  'internal/net/block-list': typeof import('internal/net/block-list');
  'internal/net/server': typeof import('internal/net/server');
  'internal/net/socket': typeof import('internal/net/socket');
  'internal/net/socket-address': typeof import('internal/net/socket-address');
  'internal/os/details': typeof import('internal/os/details');
  'internal/perf/entries': typeof import('internal/perf/entries');
  'internal/perf/histogram': typeof import('internal/perf/histogram');
  'internal/perf/node-timing': typeof import('internal/perf/node-timing');
  'internal/perf/resource-timing': typeof import('internal/perf/resource-timing');
  'internal/perf/observer': typeof import('internal/perf/observer');
  'internal/perf/timeline': typeof import('internal/perf/timeline');
  'internal/readline/bindings': typeof import('internal/readline/bindings');
  'internal/readline/callbacks': typeof import('internal/readline/callbacks');
  'internal/readline/cursor': typeof import('internal/readline/cursor');
  'internal/readline/keypress': typeof import('internal/readline/keypress');
  'internal/readline/screen': typeof import('internal/readline/screen');
  'internal/stream/adapters': typeof import('internal/stream/adapters');
  'internal/stream/compose': typeof import('internal/stream/compose');
  'internal/stream/destroy': typeof import('internal/stream/destroy');
  'internal/stream/duplex-from': typeof import('internal/stream/duplex-from');
  'internal/stream/duplex-pair': typeof import('internal/stream/duplex-pair');
  'internal/stream/from': typeof import('internal/stream/from');
  'internal/stream/iterate': typeof import('internal/stream/iterate');
  'internal/stream/legacy-methods': typeof import('internal/stream/legacy-methods');
  'internal/stream/members': typeof import('internal/stream/members');
  'internal/stream/operators': typeof import('internal/stream/operators');
  'internal/stream/pipe': typeof import('internal/stream/pipe');
  'internal/stream/pipeline': typeof import('internal/stream/pipeline');
  'internal/stream/status': typeof import('internal/stream/status');
  'internal/stream/wrap': typeof import('internal/stream/wrap');
  'internal/tls/algorithms': typeof import('internal/tls/algorithms');
  'internal/tls/alpn': typeof import('internal/tls/alpn');
  'internal/tls/connect': typeof import('internal/tls/connect');
  'internal/tls/context': typeof import('internal/tls/context');
  'internal/tls/identity': typeof import('internal/tls/identity');
  'internal/tls/roots': typeof import('internal/tls/roots');
  'internal/tls/server': typeof import('internal/tls/server');
  'internal/tls/socket': typeof import('internal/tls/socket');
  'internal/tls/x509': typeof import('internal/tls/x509');
  'internal/tty': typeof import('internal/tty');
  'internal/url/http_options': typeof import('internal/url/http_options');
  'internal/url/legacy': typeof import('internal/url/legacy');
  'internal/url/object_urls': typeof import('internal/url/object_urls');
  'internal/util/call_sites': typeof import('internal/util/call_sites');
  'internal/util/callbackify': typeof import('internal/util/callbackify');
  'internal/util/debuglog': typeof import('internal/util/debuglog');
  'internal/util/deprecate': typeof import('internal/util/deprecate');
  'internal/util/inherits': typeof import('internal/util/inherits');
  'internal/util/mime': typeof import('internal/util/mime');
  'internal/util/parse_args': typeof import('internal/util/parse_args');
  'internal/util/promisify': typeof import('internal/util/promisify');
  'internal/util/small': typeof import('internal/util/small');
  'internal/util/style_text': typeof import('internal/util/style_text');
  'internal/util/system_errors': typeof import('internal/util/system_errors');
  'internal/v8/serializer': typeof import('internal/v8/serializer');
  'internal/worker/broadcast': typeof import('internal/worker/broadcast');
  'internal/worker/clone': typeof import('internal/worker/clone');
  'internal/worker/environment-data': typeof import('internal/worker/environment-data');
  'internal/worker/inside': typeof import('internal/worker/inside');
  'internal/worker/messaging': typeof import('internal/worker/messaging');
  'internal/worker/moved-port': typeof import('internal/worker/moved-port');
  'internal/worker/port': typeof import('internal/worker/port');
  'internal/worker/worker': typeof import('internal/worker/worker');
  'internal/zlib/crc32': typeof import('internal/zlib/crc32');
}
