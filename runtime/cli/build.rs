//! Link options that shorten start-up.

use std::env::var;

fn main() {
    println!("cargo::rerun-if-changed=startup.ld");
    if !var("TARGET").is_ok_and(|target| target.ends_with("-linux-gnu")) {
        return;
    }
    // At a fixed address, as Node is, the loader has no 50,000 pointers to relocate.
    println!("cargo::rustc-link-arg-bins=-no-pie");

    // Not every linker reads scripts, so one of the user's own choosing gets none.
    let own_linker =
        var("RUSTC_LINKER").is_ok() || var("CARGO_ENCODED_RUSTFLAGS").is_ok_and(|flags| flags.contains("link"));
    if let (Ok("release"), Ok(folder), false) = (var("PROFILE").as_deref(), var("CARGO_MANIFEST_DIR"), own_linker) {
        println!("cargo::rustc-link-arg-bins=-T{folder}/startup.ld");
        // One shared library less to load.
        println!("cargo::rustc-link-lib=static:-bundle=gcc_eh");
    }
}
