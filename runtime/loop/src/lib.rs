//! A libuv-style event loop and thread pool with a replaceable schedule.
