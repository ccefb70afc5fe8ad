//! A queuing strategy, once js-lib has checked it.

use boa_engine::{Context, JsError, JsObject, JsResult, JsValue, js_string};
use minode_engine::Properties;
use minode_host::library;

use super::steps::member;

pub(super) struct Strategy {
    pub high_water_mark: f64,
    /// Without it, each chunk counts as 1.
    pub measure: Option<JsObject>,
}

impl Strategy {
    pub fn read(strategy: &JsValue, context: &mut Context) -> JsResult<Self> {
        let mark = strategy.to_object(context)?.read(js_string!("highWaterMark"), context)?;
        Ok(Self { high_water_mark: mark.to_number(context)?, measure: member(strategy, js_string!("size"), context)? })
    }
}

/// Checks what a strategy's `size` has returned.
pub(super) fn checked_size(given: JsValue, context: &mut Context) -> JsResult<f64> {
    let size = given.to_number(context)?;
    if size >= 0.0 && size.is_finite() {
        return Ok(size);
    }
    Err(JsError::from_opaque(library::web_interface::valueOutOfRange(js_string!("size"), given, context)?))
}
