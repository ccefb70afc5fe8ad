//! Keys.

use super::failure::Failure;

pub(super) enum Key {
    Secret(Vec<u8>),
    Other,
}

impl Key {
    pub(super) fn inside(_: &boa_engine::JsValue) -> Option<std::sync::Arc<Self>> {
        None
    }

    pub(super) fn wrong_type(&self, expected: &str) -> Failure {
        Failure::plain(expected)
    }
}
