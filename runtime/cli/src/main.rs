//! The `minode` command.

mod launch;

use launch::Invocation;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() {
    let script = std::env::args().nth(1).unwrap_or_default();
    launch::launch(&Invocation { script }, launch::setup())
}
