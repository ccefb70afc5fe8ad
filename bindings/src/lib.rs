//! The native half of minode's Node modules, one folder a subsystem.

mod buffer;
mod bytes;
mod child_process;
mod console;
mod crypto;
mod dgram;
mod dns;
mod event_target;
mod events;
mod fetch;
mod fs;
mod globals;
mod guard;
mod http;
pub mod inspect;
mod module;
mod net;
mod os;
mod path;
mod pem;
mod perf_hooks;
pub mod process;
mod program;
mod punycode;
mod readline;
mod signals;
pub mod stdio;
mod stream;
mod tls;
mod url;
mod util;
mod vm;
mod wasm;
mod web_streams;
pub mod worker;
mod zlib;

use minode_host::{Binding, Services};
pub use program::run_program;

/// Everything that the host needs from this crate.
pub const SERVICES: Services = Services {
    binding,
    inspect: inspect::inspect,
    install_globals: globals::install,
    install_process: process::install,
    print: stdio::print,
};

/// What `internalBinding(name)` gives.
fn binding(name: &str) -> Option<Binding> {
    Some(match name {
        "buffer" => buffer::exports,
        "child_process" => child_process::exports,
        "console" => console::exports,
        "crypto" => crypto::exports,
        "dgram" => dgram::exports,
        "dns" => dns::exports,
        "event_target" => event_target::exports,
        "events" => events::exports,
        "fetch" => fetch::exports,
        "fs" => fs::exports,
        "http" => http::exports,
        "inspect" => inspect::exports,
        "module" => module::exports,
        "net" => net::exports,
        "os" => os::exports,
        "path" => path::exports,
        "perf_hooks" => perf_hooks::exports,
        "process" => process::exports,
        "punycode" => punycode::exports,
        "readline" => readline::exports,
        "signals" => signals::exports,
        "stdio" => stdio::exports,
        "stream" => stream::exports,
        "tls" => tls::exports,
        "types" => util::types::exports,
        "url" => url::exports,
        "util" => util::exports,
        "vm" => vm::exports,
        "wasm" => wasm::exports,
        "web_streams" => web_streams::exports,
        "worker" => worker::exports,
        "zlib" => zlib::exports,
        _ => return None,
    })
}
