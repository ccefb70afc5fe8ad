//! The errors of arguments, and of the modules that have no list of their own.

catalogue! {
    ERR_AMBIGUOUS_ARGUMENT: TypeError r#"The "error/message" argument is ambiguous. {reason}"#;
    ERR_BUFFER_OUT_OF_BOUNDS: RangeError "{message}";
    ERR_BUFFER_TOO_LARGE: RangeError "Cannot create a Buffer larger than {limit} bytes";
    ERR_CONSOLE_WRITABLE_STREAM: TypeError "Console expects a writable stream instance for {name}";
    ERR_ASYNC_CALLBACK: TypeError "hook.{name} must be a function";
    ERR_ASYNC_TYPE: TypeError r#"Invalid name for async "type": {type}"#;
    ERR_CONSTRUCT_CALL_INVALID: TypeError "Constructor cannot be called";
    ERR_CONSTRUCT_CALL_REQUIRED: TypeError "{message}";
    ERR_EVENT_RECURSION: Error r#"The event "{type}" is already being dispatched"#;
    ERR_FALSY_VALUE_REJECTION: Error "Promise was rejected with falsy value";
    ERR_ILLEGAL_CONSTRUCTOR: TypeError "Illegal constructor";
    ERR_INCOMPATIBLE_OPTION_PAIR: TypeError r#"Option "{first}" cannot be used in combination with option "{second}""#;
    ERR_INVALID_ARG_TYPE: TypeError "{message}";
    ERR_INVALID_ARG_VALUE: TypeError "{message}";
    ERR_INVALID_ASYNC_ID: RangeError "Invalid triggerAsyncId value: {id}";
    ERR_INVALID_BUFFER_SIZE: RangeError "Buffer size must be a multiple of {bits}-bits";
    ERR_INVALID_RETURN_VALUE: TypeError
        r#"Expected {expected} to be returned from the "{name}" function but got {received}."#;
    ERR_INVALID_THIS: TypeError r#"Value of "this" must be of type {class}"#;
    ERR_MEMORY_ALLOCATION_FAILED: RangeError "Failed to allocate memory";
    ERR_MISSING_ARGS: TypeError "{message}";
    ERR_NOT_IMPLEMENTED: Error "{api} is not implemented in minode";
    ERR_OUT_OF_RANGE: RangeError "{message}";
    ERR_PARSE_ARGS_INVALID_OPTION_VALUE: TypeError "{message}";
    ERR_PARSE_ARGS_UNEXPECTED_POSITIONAL: TypeError
        "Unexpected argument '{value}'. This command does not take positional arguments";
    ERR_PARSE_ARGS_UNKNOWN_OPTION: TypeError "Unknown option '{name}'{advice}";
    ERR_PERFORMANCE_INVALID_TIMESTAMP: TypeError "{time} is not a valid timestamp";
    ERR_PERFORMANCE_MEASURE_INVALID_OPTIONS: TypeError "{message}";
    ERR_STRING_TOO_LONG: Error "Cannot create a string longer than {limit} characters";
    ERR_UNHANDLED_ERROR: Error "Unhandled error. ({shown})";
    ERR_UNKNOWN_ENCODING: TypeError "Unknown encoding: {name}";
}
