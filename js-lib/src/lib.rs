//! The JavaScript half of minode's Node modules, embedded in the binary.
//!
//! A debug build reads the files from the checkout instead, so that editing one needs no rebuild.

use std::borrow::Cow;

#[derive(rust_embed::Embed)]
#[folder = "lib"]
struct Files;

/// The text of the file with this id: `fs` for `lib/fs.js`.
pub fn source(id: &str) -> Option<Cow<'static, str>> {
    match Files::get(&format!("{id}.js"))?.data {
        Cow::Borrowed(bytes) => str::from_utf8(bytes).ok().map(Cow::Borrowed),
        Cow::Owned(bytes) => String::from_utf8(bytes).ok().map(Cow::Owned),
    }
}

/// The id of every file.
pub fn ids() -> impl Iterator<Item = String> {
    Files::iter().filter_map(|name| name.strip_suffix(".js").map(str::to_owned))
}
