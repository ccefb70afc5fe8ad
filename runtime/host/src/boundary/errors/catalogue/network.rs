//! The errors of sockets, DNS, HTTP and TLS.

catalogue! {
    ERR_DNS_SET_SERVERS_FAILED: Error r#"c-ares failed to set servers: "There are pending queries." [{shown}]"#;
    ERR_HTTP_BODY_NOT_ALLOWED: Error "Adding content for this request method or response status is not allowed.";
    ERR_HTTP_CONTENT_LENGTH_MISMATCH: Error
        "Response body's content-length of {actual} byte(s) does not match the content-length of {declared} byte(s) set in header";
    ERR_HTTP_HEADERS_SENT: Error "Cannot {action} headers after they are sent to the client";
    ERR_HTTP_INVALID_HEADER_VALUE: TypeError r#"Invalid value "undefined" for header "{name}""#;
    ERR_HTTP_INVALID_STATUS_CODE: RangeError "Invalid status code: {status}";
    ERR_HTTP_REQUEST_TIMEOUT: Error "Request timeout";
    ERR_HTTP_SOCKET_ASSIGNED: Error "ServerResponse has an already assigned socket";
    ERR_HTTP_SOCKET_ENCODING: Error "Changing the socket encoding is not allowed per RFC7230 Section 3.";
    ERR_HTTP_TRAILER_INVALID: Error "Trailers are invalid with this transfer encoding";
    ERR_INVALID_ADDRESS: Error "Invalid socket address";
    ERR_INVALID_ADDRESS_FAMILY: RangeError "Invalid address family: {family} {host}:{port}";
    ERR_INVALID_CHAR: TypeError "Invalid character in {place}";
    ERR_INVALID_FD_TYPE: TypeError "Unsupported fd type: {kind}";
    ERR_INVALID_HANDLE_TYPE: TypeError "This handle type cannot be sent";
    ERR_INVALID_HTTP_TOKEN: TypeError r#"{label} must be a valid HTTP token ["{shown}"]"#;
    ERR_INVALID_IP_ADDRESS: TypeError "Invalid IP address: {address}";
    ERR_INVALID_PROTOCOL: TypeError r#"Protocol "{protocol}" not supported. Expected "{expectedProtocol}""#;
    ERR_IP_BLOCKED: Error "IP({address}) is blocked by net.BlockList";
    ERR_PROXY_INVALID_CONFIG: Error "{message}";
    ERR_PROXY_TUNNEL: Error "{message}";
    ERR_SERVER_ALREADY_LISTEN: Error "Listen method has been called more than once without closing.";
    ERR_SERVER_NOT_RUNNING: Error "Server is not running.";
    ERR_SOCKET_ALREADY_BOUND: Error "Socket is already bound";
    ERR_SOCKET_BAD_BUFFER_SIZE: TypeError "Buffer size must be a positive integer";
    ERR_SOCKET_BAD_PORT: RangeError "{name} should be {range}. {received}.";
    ERR_SOCKET_BAD_TYPE: TypeError "Bad socket type specified. Valid types are: udp4, udp6";
    ERR_SOCKET_BUFFER_SIZE: Error "Could not get or set buffer size: {detail}";
    ERR_SOCKET_CLOSED: Error "Socket is closed";
    ERR_SOCKET_CLOSED_BEFORE_CONNECTION: Error "Socket closed before the connection was established";
    ERR_SOCKET_DGRAM_IS_CONNECTED: Error "Already connected";
    ERR_SOCKET_DGRAM_NOT_CONNECTED: Error "Not connected";
    ERR_SOCKET_DGRAM_NOT_RUNNING: Error "Not running";
    ERR_SOCKET_HANDLE_ADOPTED: Error "The bound socket has already been adopted by a server or socket";
    ERR_TLS_ALPN_CALLBACK_INVALID_RESULT: TypeError
        "ALPN callback returned a value ({chosen}) that did not match any of the client's offered protocols ({offered})";
    ERR_TLS_ALPN_CALLBACK_WITH_PROTOCOLS: TypeError
        "The ALPNCallback and ALPNProtocols TLS options are mutually exclusive";
    ERR_TLS_CERT_ALTNAME_FORMAT: SyntaxError "Invalid subject alternative name string";
    ERR_TLS_CERT_ALTNAME_INVALID: Error "Hostname/IP does not match certificate's altnames: {reason}";
    ERR_TLS_HANDSHAKE_TIMEOUT: Error "TLS handshake timeout";
    ERR_TLS_INVALID_CONTEXT: TypeError "context must be a SecureContext";
    ERR_TLS_INVALID_PROTOCOL_METHOD: TypeError "{message}";
    ERR_TLS_INVALID_PROTOCOL_VERSION: TypeError "{version} is not a valid {bound} TLS protocol version";
    ERR_TLS_INVALID_STATE: Error "TLS socket connection must be securely established";
    ERR_TLS_PROTOCOL_VERSION_CONFLICT: TypeError
        "TLS protocol version {version} conflicts with secureProtocol {protocol}";
    ERR_TLS_REQUIRED_SERVER_NAME: Error r#""servername" is required parameter for Server.addContext"#;
    ERR_TLS_SNI_FROM_SERVER: Error "Cannot issue SNI from a TLS server-side socket";
    ERR_UNESCAPED_CHARACTERS: TypeError "Request path contains unescaped characters";
}
