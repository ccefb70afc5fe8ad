//! Functions of js-lib that answer an `import()` in the loader's place: for code that `vm` has compiled, or for all code.
//!
//! Each takes the specifier, the attributes, whether it is `import.source`, and the importer's URL. It returns a promise.

use std::cell::RefCell;
use std::path::Path;
use std::rc::{Rc, Weak};

use boa_engine::module::Referrer;
use boa_engine::vm::SourcePath;
use boa_engine::{Context, JsObject, JsResult, JsString, JsValue};
use minode_engine::{ImportRequest, source_name};
use url::Url;

use super::CALLERS_SEARCHED;
use crate::{Exports, host};

struct Assigned {
    /// Boa's path for the code, which no other living code has.
    path: Box<Path>,
    /// Dead once the code is. A module has none, since it is never unloaded.
    life: Option<Weak<Path>>,
    delegate: JsObject,
}

#[derive(Default)]
struct Delegates {
    for_all: RefCell<Option<JsObject>>,
    assigned: RefCell<Vec<Assigned>>,
}

/// Sets who answers for all code that has no delegate of its own, and returns who did.
pub fn set_for_all(delegate: JsObject) -> Option<JsObject> {
    host().state::<Delegates>().for_all.replace(Some(delegate))
}

/// Sets who answers for the script or function that Boa knows by `path`.
pub fn assign_to_script(path: &SourcePath, delegate: JsObject) {
    if let SourcePath::Path(path) = path {
        assign(path, Some(Rc::downgrade(path)), delegate);
    }
}

pub(super) fn assign(path: &Path, life: Option<Weak<Path>>, delegate: JsObject) {
    let delegates = host().state::<Delegates>();
    let mut assigned = delegates.assigned.borrow_mut();
    if assigned.len() == assigned.capacity() {
        assigned.retain(Assigned::is_alive);
    }
    assigned.push(Assigned { path: path.into(), life, delegate });
}

impl Assigned {
    fn is_alive(&self) -> bool {
        self.life.as_ref().is_none_or(|life| life.strong_count() > 0)
    }
}

pub(super) fn for_code(referrer: &Referrer, context: &mut Context) -> Option<JsObject> {
    let delegates = host().state::<Delegates>();
    let assigned = delegates.assigned.borrow();
    let latest = |fits: &dyn Fn(&Path) -> bool| {
        assigned.iter().rfind(|entry| entry.is_alive() && fits(&entry.path)).map(|entry| entry.delegate.clone())
    };
    let own = referrer.path().filter(|_| !assigned.is_empty()).and_then(|path| {
        latest(&|known| known == path).or_else(|| {
            // The engine compiles the functions of a large script apart, and `new Function` has no name at all.
            let name = match source_name(path) {
                "<anonymous>" => {
                    let sites = minode_engine::call_sites(CALLERS_SEARCHED, context);
                    sites.iter().find(|site| &*site.file != "<anonymous>")?.file.to_string()
                }
                name if Path::new(name) != path => name.to_owned(),
                _ => return None,
            };
            latest(&|known| source_name(known) == name)
        })
    });
    own.or_else(|| delegates.for_all.borrow().clone())
}

pub(super) fn ask(
    delegate: &JsObject,
    request: &ImportRequest,
    parent: &Url,
    context: &mut Context,
) -> JsResult<JsValue> {
    let args = [
        JsString::from(request.specifier.as_str()).into(),
        attributes_of(request, context).into(),
        request.is_source_phase.into(),
        JsString::from(parent.as_str()).into(),
    ];
    minode_engine::call(delegate, &JsValue::undefined(), &args, context)
}

/// A request's attributes as programs see them.
pub fn attributes_of(request: &ImportRequest, context: &mut Context) -> JsObject {
    let attributes = JsObject::with_null_proto();
    for (key, value) in &request.attributes {
        Exports::on(&attributes, context).value(key, JsString::from(value.as_str()));
    }
    attributes
}
