//! The JavaScript half of minode's Node modules, embedded in the binary.
