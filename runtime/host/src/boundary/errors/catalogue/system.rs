//! The errors of files, processes and workers.

catalogue! {
    ERR_CHILD_PROCESS_IPC_REQUIRED: Error
        "Forked processes must have an IPC channel, missing value 'ipc' in options.stdio";
    ERR_CHILD_PROCESS_STDIO_MAXBUFFER: RangeError "{name} maxBuffer length exceeded";
    ERR_CLOSED_MESSAGE_PORT: Error "Cannot send data on closed MessagePort";
    ERR_DIR_CLOSED: Error "Directory handle was closed";
    ERR_DIR_CONCURRENT_OPERATION: Error
        "Cannot do synchronous work on directory handle with concurrent asynchronous operations";
    ERR_FS_CP_DIR_TO_NON_DIR: Error "Cannot overwrite non-directory with directory: {detail}";
    ERR_FS_CP_EEXIST: Error "Target already exists: {detail}";
    ERR_FS_CP_EINVAL: Error "Invalid src or dest: {detail}";
    ERR_FS_CP_FIFO_PIPE: Error "Cannot copy a FIFO pipe: {detail}";
    ERR_FS_CP_NON_DIR_TO_DIR: Error "Cannot overwrite directory with non-directory: {detail}";
    ERR_FS_CP_SOCKET: Error "Cannot copy a socket file: {detail}";
    ERR_FS_CP_SYMLINK_TO_SUBDIRECTORY: Error "Cannot overwrite symlink in subdirectory of self: {detail}";
    ERR_FS_EISDIR: Error "Path is a directory: {detail}";
    ERR_FS_FILE_TOO_LARGE: RangeError "File size ({size}) is greater than 2 GiB";
    ERR_FS_WATCH_QUEUE_OVERFLOW: Error "fs.watch() queued more than {limit} events";
    ERR_INVALID_FD: RangeError r#""fd" must be a positive integer: {fd}"#;
    ERR_INVALID_OBJECT_DEFINE_PROPERTY: TypeError "'process.env' {problem}";
    ERR_INVALID_SYNC_FORK_INPUT: TypeError
        "Asynchronous forks do not support Buffer, TypedArray, DataView or string input: {shown}";
    ERR_IPC_CHANNEL_CLOSED: Error "Channel closed";
    ERR_IPC_DISCONNECTED: Error "IPC channel is already disconnected";
    ERR_IPC_ONE_PIPE: Error "Child process can have only one IPC pipe";
    ERR_IPC_SYNC_FORK: Error "IPC cannot be used with synchronous forks";
    ERR_MESSAGE_TARGET_CONTEXT_UNAVAILABLE: Error
        "A message object could not be deserialized successfully in the target vm.Context";
    ERR_NOT_BUILDING_SNAPSHOT: Error "Operation cannot be invoked when not building startup snapshot";
    ERR_OPERATION_FAILED: Error "Operation failed: {problem}";
    ERR_SEALED: Error "Refused to {action}: this run of minode is sealed, and needs {flag} for that";
    ERR_SYSTEM_ERROR: Error "{message}";
    ERR_TTY_INIT_FAILED: Error "TTY initialization failed: {detail}";
    ERR_UNAVAILABLE_DURING_EXIT: Error "Cannot call function in process exit handler";
    ERR_UNCAUGHT_EXCEPTION_CAPTURE_ALREADY_SET: Error
        "`process.setupUncaughtExceptionCapture()` was called while a capture callback was already active";
    ERR_UNKNOWN_CREDENTIAL: Error "{kind} identifier does not exist: {name}";
    ERR_UNKNOWN_SIGNAL: TypeError "Unknown signal: {signal}";
    ERR_WORKER_INIT_FAILED: Error "Worker initialization failure: {failure}";
    ERR_WORKER_INVALID_EXEC_ARGV: Error "Initiated Worker with invalid {place}: {problem}";
    ERR_WORKER_MESSAGING_ERRORED: Error "The destination thread threw an error while processing the message";
    ERR_WORKER_MESSAGING_FAILED: Error "Cannot find the destination thread or listener";
    ERR_WORKER_MESSAGING_SAME_THREAD: Error "Cannot send a message to the same thread";
    ERR_WORKER_MESSAGING_TIMEOUT: Error "Sending a message to another thread timed out";
    ERR_WORKER_NOT_RUNNING: Error "Worker instance not running";
    ERR_WORKER_PATH: TypeError r#"{rule}{advice} Received "{filename}""#;
    ERR_WORKER_UNSUPPORTED_OPERATION: TypeError "{operation} is not supported in workers";
}
