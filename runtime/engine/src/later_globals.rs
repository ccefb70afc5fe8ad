//! Shows compiled code the `let`, `const` and `class` that a later script declares.
//!
//! Boa decides while compiling that a name which nothing declares is a property of the global object. When a script
//! declares such a name, the code that uses it is pointed to the new variable.

use std::cell::RefCell;

use boa_engine::ast::scope::{BindingLocator, BindingLocatorScope};
use boa_engine::{Context, JsArgs, JsResult, JsString, JsValue, Source};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::compiled;
use crate::patch::type_error;
use crate::private_fields::code::{change_code, code};

thread_local! {
    /// The names that user code has used without declaring them.
    static AWAITED: RefCell<FxHashSet<Box<str>>> = RefCell::default();
}

pub(crate) fn expect(names: Vec<Box<str>>) {
    AWAITED.with_borrow_mut(|awaited| awaited.extend(names));
}

/// Takes the names that a script has just declared in the current realm.
pub(crate) fn announce(mut declared: Vec<Box<str>>, context: &mut Context) -> JsResult<()> {
    declared.retain(|name| AWAITED.with_borrow(|awaited| awaited.contains(name)));
    if declared.is_empty() {
        return Ok(());
    }
    // Boa makes room for new globals only when it starts on a script.
    context.eval(Source::from_bytes(""))?;
    let locators = declared.iter().filter_map(|name| context.realm().scope().get_binding(&JsString::from(&**name)));
    let locators = FxHashMap::from_iter(locators.map(|locator| (locator.name().clone(), locator)));
    compiled::for_each_of_user(context, |block| {
        change_code(&block, |code| {
            for binding in code.bindings.iter_mut().filter(|binding| binding.is_global()) {
                locators.get(binding.name()).inspect(|locator| binding.clone_from(locator));
            }
        });
    });
    Ok(())
}

/// Takes the name of a global and the value that it is about to be given, and returns the value.
///
/// Boa refuses an assignment to a `const` only while compiling.
pub(crate) fn assignable(_: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let name = args.get_or_undefined(0).to_string(context)?;
    let is_meant =
        |binding: &BindingLocator| binding.scope() == BindingLocatorScope::GlobalDeclarative && *binding.name() == name;
    let is_constant = context.realm().scope().is_binding_mutable(&name) == Some(false)
        && context.stack_trace().next().is_some_and(|caller| code(caller.code_block()).bindings.iter().any(is_meant));
    if is_constant { Err(type_error("Assignment to constant variable.")) } else { Ok(args.get_or_undefined(1).clone()) }
}
