//! The native half of minode's Node modules.
