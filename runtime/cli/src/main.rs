//! The `minode` command.
fn main() {}
