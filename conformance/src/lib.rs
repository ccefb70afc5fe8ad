//! Compares a JavaScript runtime's output with Node's.
