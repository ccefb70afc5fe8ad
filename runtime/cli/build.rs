//! Link options that shorten start-up.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    if std::env::var("TARGET").is_ok_and(|target| target.ends_with("-linux-gnu")) {
        // At a fixed address, as Node is, the loader has no 50,000 pointers to relocate.
        println!("cargo::rustc-link-arg-bins=-no-pie");
    }
}
