//! The native half of `module`, which is the host's own loader.

use boa_engine::JsString;
use minode_host::{Exports, modules};

pub(crate) fn exports(exports: &mut Exports<'_>) {
    exports
        .try_value("Module", modules::module_class)
        .function("absolutePath", |path: JsString| JsString::from(modules::absolute_path(&path.to_std_string_lossy())));
}
