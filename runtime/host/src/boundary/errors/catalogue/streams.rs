//! The errors of streams, compression, text and URLs.

catalogue! {
    ERR_ARG_NOT_ITERABLE: TypeError "{name} must be iterable";
    ERR_BROTLI_INVALID_PARAM: RangeError "{key} is not a valid Brotli parameter";
    ERR_INVALID_STATE: Error "Invalid state: {problem}";
    ERR_INVALID_URL_PATTERN: TypeError "Failed to construct URLPattern";
    ERR_ENCODING_INVALID_ENCODED_DATA: TypeError "The encoded data was not valid for encoding {name}";
    ERR_ENCODING_NOT_SUPPORTED: RangeError r#"The "{label}" encoding is not supported"#;
    ERR_INVALID_CURSOR_POS: TypeError "Cannot set cursor row without setting its column";
    ERR_INVALID_FILE_URL_HOST: TypeError r#"File URL host must be "localhost" or empty on {system}"#;
    ERR_INVALID_FILE_URL_PATH: TypeError "File URL path {fault}";
    ERR_INVALID_MIME_SYNTAX: TypeError r#"The MIME syntax for a {part} in "{source}" is invalid{place}"#;
    ERR_INVALID_TUPLE: TypeError "Each query pair must be an iterable [name, value] tuple";
    ERR_INVALID_URI: URIError "URI malformed";
    ERR_INVALID_URL: TypeError "Invalid URL";
    ERR_INVALID_URL_SCHEME: TypeError "The URL must be of scheme file";
    ERR_METHOD_NOT_IMPLEMENTED: Error "The {method} method is not implemented";
    ERR_MULTIPLE_CALLBACK: Error "Callback called multiple times";
    ERR_STREAM_ALREADY_FINISHED: Error "Cannot call {method} after a stream was finished";
    ERR_STREAM_CANNOT_PIPE: Error "Cannot pipe, not readable";
    ERR_STREAM_DESTROYED: Error "Cannot call {method} after a stream was destroyed";
    ERR_STREAM_NULL_VALUES: TypeError "May not write null values to stream";
    ERR_STREAM_PREMATURE_CLOSE: Error "Premature close";
    ERR_STREAM_PUSH_AFTER_EOF: Error "stream.push() after EOF";
    ERR_STREAM_UNABLE_TO_PIPE: Error "Cannot pipe to a closed or destroyed stream";
    ERR_STREAM_UNSHIFT_AFTER_END_EVENT: Error "stream.unshift() after end event";
    ERR_STREAM_WRAP: Error "Stream has StringDecoder set or is in objectMode";
    ERR_STREAM_WRITE_AFTER_END: Error "write after end";
    ERR_TRAILING_JUNK_AFTER_STREAM_END: TypeError "Trailing junk found after the end of the compressed stream";
    ERR_USE_AFTER_CLOSE: Error "readline was closed";
    ERR_ZLIB_BINDING_CLOSED: Error "zlib binding closed";
    ERR_ZLIB_INITIALIZATION_FAILED: Error "{message}";
    ERR_ZSTD_INVALID_PARAM: RangeError "{key} is not a valid zstd parameter";
}
