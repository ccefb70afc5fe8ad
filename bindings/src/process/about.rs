//! What `process` says about the runtime and the platform.

use boa_engine::{Context, JsArgs, JsResult, JsString, JsValue, js_string};
use minode_host::modules::typescript::Types;
use minode_host::{Exports, builtins, define_lazy, string_array};
use serde_json::json;

/// The release of Node whose behaviour minode follows.
const NODE_VERSION: &str = "24.12.0";
/// That release's number for its addon interface.
const MODULE_VERSION: u32 = 137;

fn arch() -> &'static str {
    match std::env::consts::ARCH {
        "x86_64" => "x64",
        "x86" => "ia32",
        "aarch64" => "arm64",
        "powerpc64" => "ppc64",
        "loongarch64" => "loong64",
        same => same,
    }
}

/// The version of the C library in use, if that is glibc.
pub(super) fn glibc_version() -> Option<String> {
    let mut name = [0_u8; 64];
    // SAFETY: it writes at most the given number of bytes.
    unsafe { libc::confstr(libc::_CS_GNU_LIBC_VERSION, name.as_mut_ptr().cast(), name.len()) };
    Some(std::ffi::CStr::from_bytes_until_nul(&name).ok()?.to_str().ok()?.strip_prefix("glibc ")?.to_owned())
}

pub(super) fn properties(process: &mut Exports<'_>) {
    process.getter("sourceMapsEnabled", || minode_host::modules::source_maps::support().is_enabled);
    process.getter("moduleLoadList", |context: &mut Context| {
        string_array(builtins::loaded().iter().map(|id| format!("NativeModule {id}")), context)
    });
    let platform = if cfg!(target_os = "macos") { "darwin" } else { std::env::consts::OS };
    process
        .value("version", JsString::from(format!("v{NODE_VERSION}")))
        .value("arch", JsString::from(arch()))
        .value("platform", JsString::from(platform));
    let object = process.object().clone();
    for name in [js_string!("versions"), js_string!("release"), js_string!("features"), js_string!("config")] {
        if let Err(error) = define_lazy(&object, name.clone(), true, describe, &[name.into()], process.context()) {
            process.fail(error);
        }
    }
}

fn describe(args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let description = match args.get_or_undefined(0).to_string(context)?.to_std_string_lossy().as_str() {
        // Programs test these for features. Apart from minode and boa, each states the level matched, not a library.
        "versions" => json!({
            "node": NODE_VERSION, "minode": env!("CARGO_PKG_VERSION"), "boa": "0.22.0", "v8": "13.6.233.17",
            "uv": "1.52.1", "openssl": "3.5.0", "zlib": "1.3.1", "modules": MODULE_VERSION.to_string(),
        }),
        "release" => json!({ "name": "node", "lts": "Krypton" }),
        "features" => json!({
            "inspector": false, "debug": false, "uv": true, "ipv6": true, "tls_alpn": true, "tls_sni": true,
            "tls_ocsp": false, "tls": true, "openssl_is_boringssl": false, "cached_builtins": false,
            "require_module": !minode_host::modules::settings().never_requires_modules, "quic": false, "typescript": match super::startup().types() {
                Types::Refused => json!(false),
                Types::Stripped => json!("strip"),
                Types::Transformed | Types::Compiled => json!("transform"),
            },
        }),
        _ => json!({
            "target_defaults": { "default_configuration": "Release" },
            "variables": {
                "asan": 0, "host_arch": arch(), "target_arch": arch(), "node_module_version": MODULE_VERSION,
                "node_shared": false, "node_use_amaro": true, "node_use_openssl": true, "v8_enable_i18n_support": 1,
            },
        }),
    };
    JsValue::from_json(&description, context)
}
