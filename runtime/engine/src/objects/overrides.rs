//! Gives single objects internal methods of our own, which can still call Boa's.

use std::ops::Deref;
use std::ptr;
use std::sync::{Mutex, OnceLock, PoisonError};

use boa_engine::JsObject;

use crate::private_fields::methods::{Methods, methods, set_methods};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    Watched,
    Dictionary,
    Proxy,
    View,
    Routed,
    Native,
    Leaf(&'static str),
}

/// Boa sees only the first field.
#[repr(C)]
struct Overridden {
    methods: Methods<This>,
    boa: &'static Methods,
    kind: Kind,
}

/// One for each kind and each of Boa's tables that it has been put over, which makes about fifteen.
static TABLES: Mutex<Vec<&'static Overridden>> = Mutex::new(Vec::new());

fn find(tables: &[&'static Overridden], object: &JsObject) -> Option<&'static Overridden> {
    tables.iter().copied().find(|table| ptr::addr_eq(&table.methods, methods(object)))
}

pub(super) fn kind_of(object: &JsObject) -> Option<Kind> {
    find(&TABLES.lock().unwrap_or_else(PoisonError::into_inner), object).map(|table| table.kind)
}

/// Gives `object`, which is no array, the methods that `change` makes of Boa's. One kind has one `change`.
pub(super) fn apply(object: &JsObject, kind: Kind, change: fn(&mut Methods<This>)) {
    let mut tables = TABLES.lock().unwrap_or_else(PoisonError::into_inner);
    let boa = find(&tables, object).map_or_else(|| methods(object), |table| table.boa);
    let known = tables.iter().copied().find(|table| table.kind == kind && ptr::eq(table.boa, boa));
    let table = known.unwrap_or_else(|| {
        // SAFETY: a `This` is a `JsObject`, so a function of one is a function of the other.
        let methods = unsafe { ptr::from_ref(boa).cast::<Methods<This>>().read() };
        let table = Box::leak(Box::new(Overridden { methods, boa, kind }));
        change(&mut table.methods);
        // `This::boa` gets back from the first field to the whole.
        ptr::from_mut(table).expose_provenance();
        tables.push(table);
        table
    });
    // SAFETY: as above. The table is called only for objects that have it, which is what a `This` stands for.
    set_methods(object, unsafe { &*ptr::from_ref(&table.methods).cast() });
}

/// What [`apply_often`] remembers.
pub(super) type Table = OnceLock<&'static Methods>;

/// [`apply`] for new objects, all of which have the same methods from Boa.
#[inline]
pub(super) fn apply_often(object: &JsObject, table: &Table, kind: Kind, change: fn(&mut Methods<This>)) {
    let table = table.get_or_init(|| {
        apply(object, kind, change);
        methods(object)
    });
    set_methods(object, table);
}

/// An object that an overriding method is called for. Only Boa makes one, by calling through a table of [`apply`].
#[repr(transparent)]
pub(super) struct This(JsObject);

impl Deref for This {
    type Target = JsObject;

    fn deref(&self) -> &JsObject {
        &self.0
    }
}

impl This {
    /// The methods that the object had from Boa.
    #[inline]
    pub(super) fn boa(&self) -> &'static Methods {
        let address = ptr::from_ref(methods(self)).addr();
        // SAFETY: the object's table is the first field of an `Overridden`, which is never freed.
        unsafe { &*ptr::with_exposed_provenance::<Overridden>(address) }.boa
    }
}
