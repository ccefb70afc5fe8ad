//! What one console remembers, and how its text gets out.

use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::time::Duration;

use boa_engine::{Context, JsData, JsObject, JsResult, JsString, JsValue, js_string};
use boa_gc::{Finalize, Gc, GcRefCell, Trace};
use minode_engine::Properties;
use minode_host::{Hidden, HiddenState, call_method, host, lossy_ref};
use rustc_hash::FxHashMap;

use crate::inspect::text::indent_following;
use crate::inspect::{Options, format_with};
use crate::process::env;

/// One of a console's two destinations.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Stream {
    Out,
    Err,
}

impl Stream {
    fn fd(self) -> i32 {
        self as i32 + 1
    }
}

/// The state behind `group`, `count` and `time`.
#[derive(Default)]
pub(super) struct Tally {
    pub(super) indent: Cell<usize>,
    pub(super) step: usize,
    pub(super) counts: RefCell<FxHashMap<String, u64>>,
    pub(super) timers: RefCell<FxHashMap<String, Duration>>,
}

#[derive(Clone, Trace, Finalize, JsData)]
pub(super) struct Console {
    /// What scripts see. Methods that build on others call them through this, so a patched `log` hears them.
    pub(super) object: JsObject,
    /// An `Outlet` of `internal/console/outlet` for each stream that is not the process's own.
    outlets: Gc<GcRefCell<[Option<JsObject>; 2]>>,
    #[unsafe_ignore_trace]
    pub(super) tally: Rc<Tally>,
}

impl HiddenState for Console {
    const CLASS: &'static str = "Console";
}

impl Console {
    /// Makes `object` a console.
    pub(super) fn attach(
        object: &JsObject,
        outlets: [Option<JsObject>; 2],
        step: usize,
        context: &mut Context,
    ) -> JsResult<Self> {
        let tally = Rc::new(Tally { step, ..Tally::default() });
        let console = Self { object: object.clone(), outlets: Gc::new(GcRefCell::new(outlets)), tally };
        Hidden::attach(object.clone(), console.clone(), context)?;
        Ok(console)
    }

    pub(super) fn of(value: &JsValue, context: &mut Context) -> JsResult<Option<Self>> {
        Ok(Hidden::<Self>::find(value, context)?.map(|console| console.state().clone()))
    }

    fn outlet(&self, stream: Stream) -> Option<JsObject> {
        self.outlets.borrow()[stream as usize].clone()
    }

    pub(super) fn set_outlet(&self, stream: Stream, outlet: Option<JsObject>) {
        self.outlets.borrow_mut()[stream as usize] = outlet;
    }

    /// The stream object, which for the process's own is made now if it has not been.
    pub(super) fn stream(&self, stream: Stream, context: &mut Context) -> JsResult<JsValue> {
        match (self.outlet(stream), stream) {
            (Some(outlet), _) => outlet.read(js_string!("stream"), context),
            (None, Stream::Out) => host().process(context)?.read(js_string!("stdout"), context),
            (None, Stream::Err) => host().process(context)?.read(js_string!("stderr"), context),
        }
    }

    /// How values are inspected for `stream`.
    pub(super) fn options(&self, stream: Stream, context: &mut Context) -> JsResult<Options> {
        if let Some(outlet) = self.outlet(stream) {
            return Options::from_js(&call_method(&outlet, "options".into(), &[], context)?, context);
        }
        let mut options = Options::current(context)?;
        options.colors |= wants_colors(stream);
        Ok(options)
    }

    pub(super) fn format(&self, stream: Stream, args: &[JsValue], context: &mut Context) -> JsResult<String> {
        // A lone string is never inspected.
        if let [only] = args
            && let Some(text) = only.as_string()
        {
            let mut line = String::with_capacity(text.len() + 1);
            line.push_str(&lossy_ref(&text));
            return Ok(line);
        }
        format_with(args, &self.options(stream, context)?, context)
    }

    /// Writes `text` as lines of the current group.
    pub(super) fn write_line(&self, stream: Stream, mut text: String, context: &mut Context) -> JsResult<()> {
        let indent = self.tally.indent.get();
        if indent > 0 {
            text = " ".repeat(indent) + &indent_following(text, indent);
        }
        text.push('\n');
        match self.outlet(stream) {
            Some(outlet) => call_method(&outlet, "write".into(), &[JsString::from(text).into()], context).map(drop),
            None => crate::stdio::print(stream.fd(), text.as_bytes(), context),
        }
    }
}

/// Whether one of the process's own streams should get colours.
pub(super) fn wants_colors(stream: Stream) -> bool {
    /// For each stream, the version of the environment and the answer that it gave.
    #[derive(Default)]
    struct Answers([Cell<Option<(u64, bool)>>; 2]);

    let (answers, version) = (host().state::<Answers>(), env::version());
    let known = &answers.0[stream as usize];
    if let Some((_, answer)) = known.get().filter(|&(asked, _)| asked == version) {
        return answer;
    }
    let may_color = crate::stdio::is_terminal(stream.fd()) || env::get("FORCE_COLOR").is_some();
    let answer = may_color && crate::stdio::color_depth() > 2;
    known.set(Some((version, answer)));
    answer
}
