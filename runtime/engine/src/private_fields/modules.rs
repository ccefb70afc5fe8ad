//! The list of modules that Boa would evaluate before a module.

use std::hash::BuildHasherDefault;
use std::mem::offset_of;
use std::path::PathBuf;
use std::ptr::{self, NonNull};

use boa_engine::module::ModuleRequest;
use boa_engine::realm::Realm;
use boa_engine::{HostDefined, JsObject, JsResult, Module};
use boa_gc::GcRefCell;
use indexmap::IndexSet;
use rustc_hash::FxHasher;

use super::check::refusal;

/// Boa's `ModuleRepr`.
struct Repr {
    realm: Realm,
    _namespace: GcRefCell<Option<JsObject>>,
    kind: Kind,
    host_defined: HostDefined,
    _path: Option<PathBuf>,
}

/// Boa's `ModuleKind`. The compiler puts the code of a source text first, as the only field of it that has a niche.
#[expect(dead_code, reason = "only Boa makes these")]
enum Kind {
    SourceText(NonNull<Code>),
    Synthetic(NonNull<u8>),
}

/// Boa's `ModuleCode`.
struct Code {
    _has_await: bool,
    requested: IndexSet<ModuleRequest, BuildHasherDefault<FxHasher>>,
    path: Option<PathBuf>,
    _imports: Vec<u8>,
    _local_exports: Vec<u8>,
    _indirect_exports: Vec<u8>,
    _star_exports: Vec<ModuleRequest>,
}

/// Makes evaluating a linked module run its own body and no other. It has about `imports` different imports.
///
/// These mirrors are confirmed on the module itself, so that a script without one does not pay for it.
pub fn detach_imports(module: &Module, imports: usize) -> JsResult<()> {
    let start = ptr::from_ref(module.host_defined()).addr() - offset_of!(Repr, host_defined);
    if start + offset_of!(Repr, realm) != ptr::from_ref(module.realm()).addr() {
        return Err(refusal("modules"));
    }
    // SAFETY: a module is one pointer, to the whole of its allocation, in which two fields lie where they are expected.
    let repr: &Repr = unsafe { &*std::mem::transmute_copy::<_, *const u8>(module).with_addr(start).cast() };
    let Kind::SourceText(mut code) = repr.kind else { return Ok(()) };
    // SAFETY: this is a box that the module owns. Boa borrows its code only while it loads, links or evaluates the module.
    let code = unsafe { code.as_mut() };
    let length = |path: Option<&std::path::Path>| path.map(|path| path.as_os_str().len());
    if length(code.path.as_deref()) != length(module.path()) || !(1..=2 * imports).contains(&code.requested.len()) {
        return Err(refusal("modules"));
    }
    code.requested.clear();
    Ok(())
}
