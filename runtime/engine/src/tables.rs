//! The run-time half of the tables that hold a large scope's variables. `rewrite::tables` explains them.

use std::cell::RefCell;
use std::rc::{Rc, Weak};

use boa_engine::vm::SourcePath;
use boa_engine::{Context, Finalize, JsArgs, JsData, JsObject, JsResult, JsValue, Trace};
use oxc_span::Span;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::compile::compile_deferred;
use crate::patch::{new_array, type_error};
use crate::realm::engine;
use crate::rewrite::{EXPOSED_INDEX, FIRST_SLOT, Layout, Slot};
use crate::source::{Source, registry};

/// The first element of a table.
#[derive(Trace, Finalize, JsData)]
struct Header {
    #[unsafe_ignore_trace]
    source: Rc<Source>,
    #[unsafe_ignore_trace]
    layout: Rc<Layout>,
    parent: Option<JsObject>,
    /// The slots of those `let`s and `const`s that may hold `null` or `undefined` and have been initialised.
    #[unsafe_ignore_trace]
    initialized: FxHashSet<usize>,
}

/// The compiled makers of one scope's deferred functions, by slot. A scope that runs again needs them again.
struct Makers {
    layout: Weak<Layout>,
    by_slot: FxHashMap<usize, JsObject>,
}

/// The makers of all large scopes, by the number of their layout.
#[derive(Default)]
pub(crate) struct Compiled(RefCell<FxHashMap<u32, Makers>>);

/// Takes the number of a layout in the calling code, the accessors, and the table around this one.
pub(crate) fn create(_: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let id = args.get_or_undefined(0).to_u32(context)?;
    let source = context.stack_trace().next().and_then(|frame| match frame.code_block().path() {
        SourcePath::Path(path) => registry::by_path(path.to_str()?),
        _ => None,
    });
    let layout = source.as_ref().and_then(|source| source.layouts.iter().find(|layout| layout.id == id).cloned());
    let (source, layout) = source.zip(layout).ok_or_else(|| type_error("The code has no such table"))?;
    engine(context).deferred.0.borrow_mut().retain(|_, makers| makers.layout.strong_count() > 0);

    let mut elements = vec![JsValue::undefined(); FIRST_SLOT + layout.slots.len()];
    let header =
        Header { source, layout, parent: args.get_or_undefined(2).as_object(), initialized: FxHashSet::default() };
    elements[0] = JsObject::new(context.root_shape(), None, header).upcast().into();
    elements[EXPOSED_INDEX] = args.get_or_undefined(1).clone();
    Ok(new_array(elements, context).into())
}

fn header_of(table: &JsObject, context: &mut Context) -> JsResult<JsObject<Header>> {
    let header = table.get(0, context)?.as_object().and_then(|header| header.downcast().ok());
    header.ok_or_else(|| type_error("The object is not a table"))
}

fn table_and_index(args: &[JsValue], context: &mut Context) -> JsResult<(JsObject, usize)> {
    Ok((args.get_or_undefined(0).to_object(context)?, args.get_or_undefined(1).to_u32(context)? as usize))
}

/// Takes a table, an index and the first value of the `let` or `const` there.
pub(crate) fn initialize(_: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let (table, index) = table_and_index(args, context)?;
    header_of(&table, context)?.borrow_mut().data_mut().initialized.insert(index);
    table.set(index, args.get_or_undefined(2).clone(), true, context).map(JsValue::from)
}

/// Takes a table and the index of a slot that was found empty, and returns what the variable holds.
pub(crate) fn load(_: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let (table, index) = table_and_index(args, context)?;
    let header = header_of(&table, context)?;
    let layout = header.borrow().data().layout.clone();
    match layout.slots.get(index.wrapping_sub(FIRST_SLOT)) {
        Some(Slot::Function(span)) => {
            let maker = maker(&header, index, *span, context)?;
            let function = maker.call(&JsValue::undefined(), &with_parents(&table, context)?, context)?;
            table.set(index, function.clone(), true, context)?;
            Ok(function)
        }
        Some(Slot::Lexical(name)) if !header.borrow().data().initialized.contains(&index) => {
            Err(crate::helpers::too_early(name))
        }
        _ => table.get(index, context),
    }
}

/// The function that takes the tables around a deferred function, and returns that function.
fn maker(header: &JsObject<Header>, index: usize, span: Span, context: &mut Context) -> JsResult<JsObject> {
    let (source, layout) = {
        let header = header.borrow();
        (header.data().source.clone(), header.data().layout.clone())
    };
    let compiled = &engine(context).deferred.0;
    if let Some(maker) = compiled.borrow().get(&layout.id).and_then(|makers| makers.by_slot.get(&index)) {
        return Ok(maker.clone());
    }
    let maker = compile_deferred(&source, span, &layout, context)?;
    let no_makers = || Makers { layout: Rc::downgrade(&layout), by_slot: FxHashMap::default() };
    compiled.borrow_mut().entry(layout.id).or_insert_with(no_makers).by_slot.insert(index, maker.clone());
    Ok(maker)
}

fn with_parents(table: &JsObject, context: &mut Context) -> JsResult<Vec<JsValue>> {
    let (mut tables, mut next) = (Vec::new(), Some(table.clone()));
    while let Some(table) = next {
        next = header_of(&table, context)?.borrow().data().parent.clone();
        tables.push(table.into());
    }
    Ok(tables)
}
