//! The listeners of one target. js-lib holds this as an object with methods.

use std::cell::OnceCell;

use boa_engine::object::builtins::JsArray;
use boa_engine::{Context, JsData, JsObject, JsResult, JsString, JsValue, NativeFunction};
use boa_gc::{Finalize, Gc, GcRefCell, Trace};
use minode_engine::{Callable, Properties};
use minode_host::{
    Exports, Hidden, HiddenState, Receiver, This, examination, host, library, native_function, new_object,
};
use rustc_hash::FxHashMap;

use super::event::Event;
use super::keys;
use super::list::{Handler, List, Listener, Manner};

#[derive(Trace, Finalize, JsData)]
pub(super) struct Lists {
    /// None of them is empty.
    by_type: FxHashMap<JsString, List>,
    begun: u64,
    limit: f64,
    has_warned: bool,
    /// It is told the type of each change, for a target that acts on being listened to.
    watcher: Option<JsObject>,
}

impl HiddenState for Lists {
    const CLASS: &'static str = "EventTarget";
}

#[derive(Clone)]
pub(super) struct Registry(Hidden<Lists>);

impl Receiver for Registry {
    fn from_this(this: &JsValue, context: &mut Context) -> JsResult<Self> {
        Hidden::own(this).map(Self).ok_or_else(|| Lists::wrong_receiver(context))
    }
}

#[derive(Default)]
struct Prototype(OnceCell<JsObject>);

impl Registry {
    /// The body of `EventTarget`'s constructor.
    pub fn attach(target: JsObject, context: &mut Context) -> JsResult<()> {
        let known = host().state::<Prototype>();
        let prototype = known.0.get_or_init(|| {
            Exports::on(&new_object(context), context).enumerable(false).part(methods).object().clone()
        });
        let limit = crate::events::default_max_listeners();
        let lists = Lists { by_type: FxHashMap::default(), begun: 0, limit, has_warned: false, watcher: None };
        target.define(&keys().registry, Hidden::private(prototype.clone(), lists, context).value(), context)
    }

    /// It hangs on a property, so that a proxy of a target works as the target does.
    pub fn find(target: &JsValue, context: &mut Context) -> JsResult<Option<Self>> {
        let Some(target) = target.as_object() else { return Ok(None) };
        Ok(Hidden::own(&target.read(&keys().registry, context)?).map(Self))
    }

    pub fn of(target: &JsValue, context: &mut Context) -> JsResult<Self> {
        Self::find(target, context)?.ok_or_else(|| Lists::wrong_receiver(context))
    }

    pub fn value(&self) -> JsValue {
        self.0.value()
    }

    fn listeners(&self, kind: &JsString) -> impl Iterator<Item = Gc<Listener>> + use<> {
        self.0.state().by_type.get(kind).map(List::iter).into_iter().flatten()
    }

    fn callbacks(&self, kind: &JsString) -> impl Iterator<Item = JsValue> + use<> {
        self.listeners(kind).map(|listener| listener.callback.clone().into())
    }

    fn types(&self) -> Vec<JsString> {
        let mut types = Vec::from_iter(self.0.state().by_type.iter().map(|(kind, list)| (list.rank, kind.clone())));
        types.sort_unstable();
        types.into_iter().map(|(_, kind)| kind).collect()
    }

    pub fn add(
        &self,
        target: &JsValue,
        kind: &JsString,
        listener: &Gc<Listener>,
        context: &mut Context,
    ) -> JsResult<()> {
        let (count, exceeded) = {
            let lists = &mut *self.0.state();
            lists.begun += 1;
            let list = lists.by_type.entry(kind.clone()).or_insert_with(|| List::new(lists.begun));
            if !list.append(listener) {
                return Ok(());
            }
            let warns = lists.limit > 0.0 && list.len() as f64 > lists.limit && !lists.has_warned;
            lists.has_warned |= warns;
            (list.len(), warns.then_some(lists.limit))
        };
        if examination::is_observing() {
            let (registry, asked) = (self.clone(), kind.clone());
            let list = move |_: &mut Context| Ok(registry.callbacks(&asked).collect());
            let added = (&listener.callback.clone().into(), count);
            examination::note_listener(&self.0.object, &kind.clone().into(), added, list, context);
        }
        if let Some(limit) = exceeded {
            library::mishaps::warnOfTargetLeak(target.clone(), kind.clone(), count, limit, context)?;
        }
        self.tell_watcher(kind, context)
    }

    pub fn forget(&self, kind: &JsString, callback: &JsObject, captures: bool, context: &mut Context) -> JsResult<()> {
        {
            let by_type = &mut self.0.state().by_type;
            let Some(list) = by_type.get_mut(kind) else { return Ok(()) };
            if !list.remove(callback, captures) {
                return Ok(());
            }
            if list.len() == 0 {
                by_type.remove(kind);
            }
        }
        self.tell_watcher(kind, context)
    }

    fn tell_watcher(&self, kind: &JsString, context: &mut Context) -> JsResult<()> {
        let Some(watcher) = self.0.state().watcher.clone() else { return Ok(()) };
        watcher.run(&JsValue::undefined(), &[kind.clone().into()], context).map(drop)
    }

    fn handler(&self, kind: &JsString) -> Option<Handler> {
        self.listeners(kind).find_map(|listener| listener.handler.clone())
    }

    /// An `onTYPE` property keeps the place among the listeners that it had when it was first set.
    fn set_handler(&self, target: &JsValue, kind: &JsString, value: JsValue, context: &mut Context) -> JsResult<()> {
        if let Some(handler) = self.handler(kind) {
            *handler.borrow_mut() = value;
            return self.tell_watcher(kind, context);
        }
        let handler = Gc::new(GcRefCell::new(value));
        let body = NativeFunction::from_copy_closure_with_captures(
            |this, args, handler: &Handler, context| {
                let function = handler.borrow().as_callable();
                function.map_or(Ok(JsValue::undefined()), |function| function.run(this, args, context))
            },
            handler.clone(),
        );
        let callback = native_function("eventHandler", 0, body, context).into();
        self.add(target, kind, &Listener::new(callback, Manner::default(), Some(handler)), context)
    }

    /// Calls the listeners. Bare ones are given `value`, and `make_event` is called once if there is any other.
    ///
    /// As in Node, a listener that is added meanwhile runs too, unless the last one added it.
    pub fn deliver(
        &self,
        target: &JsObject,
        kind: &JsString,
        value: &JsValue,
        make_event: impl Fn(&mut Context) -> JsResult<Event>,
        context: &mut Context,
    ) -> JsResult<()> {
        let mut event: Option<Event> = None;
        let mut next = self.0.state().by_type.get(kind).and_then(List::first);
        while let Some(listener) = next {
            next = listener.next();
            let manner = listener.manner;
            if listener.is_removed() {
                continue;
            }
            if event.is_none() && !manner.is_bare {
                let mut state = event.insert(make_event(context)?).state();
                state.target = Some(target.clone());
                state.is_dispatching = true;
            }
            if !manner.is_insistent && event.as_ref().is_some_and(|event| event.state().is_stopped_immediately) {
                continue;
            }
            if manner.is_once {
                self.forget(kind, &listener.callback, manner.captures, context)?;
            }
            if let Some(event) = &event {
                event.state().is_passive = manner.is_passive;
            }
            let argument = event.as_ref().filter(|_| !manner.is_bare).map_or_else(|| value.clone(), Event::value);
            call_listener(&listener.callback, target, argument, context)?;
        }
        if let Some(event) = event {
            let mut state = event.state();
            state.is_passive = false;
            state.is_dispatching = false;
        }
        Ok(())
    }
}

/// A listener's failure does not stop the dispatch: it becomes an uncaught exception.
fn call_listener(callback: &JsObject, target: &JsObject, argument: JsValue, context: &mut Context) -> JsResult<()> {
    let result = match callback.is_callable() {
        true => minode_engine::call(callback, &target.clone().into(), &[argument], context),
        false => library::event_target::callHandleEvent(callback.clone(), argument, context),
    };
    let watched = result.and_then(|result| match result.as_object() {
        Some(result) => library::event_target::watchForRejection(result, context).map(drop),
        None => Ok(()),
    });
    let Err(error) = watched else { return Ok(()) };
    library::mishaps::throwOnNextTick(minode_engine::error_value(error, context)?, context).map(drop)
}

/// For a deep comparison. Objects that are no registries have the same.
pub(crate) fn have_same_listeners(first: &JsObject, second: &JsObject) -> bool {
    let contents = |object: &JsObject| {
        let registry = Registry(Hidden::own(&object.clone().into())?);
        let callbacks = |kind: JsString| (kind.clone(), Vec::from_iter(registry.callbacks(&kind)));
        Some(FxHashMap::from_iter(registry.types().into_iter().map(callbacks)))
    };
    contents(first) == contents(second)
}

type Own = This<Registry>;

fn methods(prototype: &mut Exports<'_>) {
    prototype
        .function("callbacks", |This(registry): Own, kind: JsValue, context: &mut Context| {
            let callbacks = kind.as_string().map(|kind| registry.callbacks(&kind));
            JsArray::from_iter(callbacks.into_iter().flatten(), context)
        })
        .function("types", |This(registry): Own, context: &mut Context| {
            JsArray::from_iter(registry.types().into_iter().map(JsValue::from), context)
        })
        .function("isHeard", |This(registry): Own, kind: JsString| {
            registry.listeners(&kind).any(|listener| listener.is_listening())
        })
        .function("limit", |This(registry): Own| registry.0.state().limit)
        .function("setLimit", |This(registry): Own, limit: f64| {
            let mut lists = registry.0.state();
            lists.limit = limit;
            lists.has_warned = false;
        })
        .function("watch", |This(registry): Own, watcher: JsObject| registry.0.state().watcher = Some(watcher))
        .function(
            "forget",
            |This(registry): Own, kind: JsString, callback: JsObject, captures: bool, context: &mut Context| {
                registry.forget(&kind, &callback, captures, context)
            },
        )
        .function("forgetAll", |This(registry): Own, kind: JsString, context: &mut Context| {
            let listeners = Vec::from_iter(registry.listeners(&kind));
            listeners.iter().try_for_each(|each| registry.forget(&kind, &each.callback, each.manner.captures, context))
        })
        .function("handler", |This(registry): Own, kind: JsString| {
            registry.handler(&kind).map(|handler| handler.borrow().clone()).unwrap_or_default()
        })
        .function(
            "setHandler",
            |This(registry): Own, target: JsValue, kind: JsString, handler: JsValue, context: &mut Context| {
                registry.set_handler(&target, &kind, handler, context)
            },
        )
        .function(
            "deliver",
            |This(registry): Own,
             target: JsObject,
             kind: JsString,
             value: JsValue,
             make: JsObject,
             context: &mut Context| {
                let make_event =
                    |context: &mut Context| Event::from_this(&make.run(&JsValue::undefined(), &[], context)?, context);
                registry.deliver(&target, &kind, &value, make_event, context)
            },
        );
}
