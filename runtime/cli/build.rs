//! Link options that shorten start-up.

use std::env::var;

fn main() {
    println!("cargo::rerun-if-changed=startup.ld");
    if !var("TARGET").is_ok_and(|target| target.ends_with("-linux-gnu")) {
        return;
    }
    // At a fixed address, as Node is, the loader has no 50,000 pointers to relocate.
    println!("cargo::rustc-link-arg-bins=-no-pie");

    if var("PROFILE").as_deref() != Ok("release") {
        return;
    }
    // One shared library less to load.
    println!("cargo::rustc-link-lib=static:-bundle=gcc_eh");

    // Not every linker reads scripts, so a build that chooses its own linker or order gets none.
    let own_linker =
        var("RUSTC_LINKER").is_ok() || var("CARGO_ENCODED_RUSTFLAGS").is_ok_and(|flags| flags.contains("link"));
    if !own_linker && let Ok(folder) = var("CARGO_MANIFEST_DIR") {
        println!("cargo::rustc-link-arg-bins=-T{folder}/startup.ld");
    }
}
