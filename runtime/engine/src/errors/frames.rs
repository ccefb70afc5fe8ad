//! Stack frames: read from Boa's backtraces, and written as V8 writes them.
//!
//! Boa offers a backtrace only as text. Its live frames would be cheaper, but they omit native functions and misplace a
//! call whose result is returned.

use std::fmt::{self, Write};
use std::rc::Rc;

use boa_engine::builtins::function::OrdinaryFunction;
use boa_engine::vm::{CallFrame, SourcePath};
use boa_engine::{Context, Finalize, JsObject, JsString, Trace, js_string};
use oxc_span::Span;

use super::mapping::{self, MappedPosition};
use super::{THROW_BACKTRACE_LIMIT, awaits};
use crate::patch::own_value;
use crate::realm::engine;
use crate::source::{ANONYMOUS, Source, registry};

/// Native functions that call back into scripts, and so appear in stacks.
const ARRAY_METHODS: &[&str] =
    &["forEach", "map", "filter", "reduce", "find", "findIndex", "some", "every", "flatMap", "sort"];

#[derive(Clone)]
pub(super) enum Place {
    Native,
    /// A `Promise.all` that waits for the promise at this index.
    PromiseAll(usize),
    /// Code of an `eval`, with Boa's line and column.
    Eval(u32, u32),
    /// `at` is Boa's line and column, and `exact` an original offset that is known to be better.
    Source {
        source: Rc<Source>,
        at: Option<(u32, u32)>,
        exact: Option<u32>,
    },
}

#[derive(Clone)]
pub(super) struct Frame {
    name: String,
    pub(super) place: Place,
    /// Whether it is not on the stack, but waits for what is.
    pub(super) is_async: bool,
}

impl Frame {
    /// `None` for a function that is not shown.
    fn native(name: &str) -> Option<Self> {
        let name = match name {
            "Promise" => "new Promise".to_owned(),
            "parse" | "stringify" => format!("JSON.{name}"),
            _ if ARRAY_METHODS.contains(&name) => format!("Array.{name}"),
            _ => return None,
        };
        Some(Self { name, place: Place::Native, is_async: false })
    }

    /// A function that stands at an `await`.
    pub(super) fn awaiting(suspended: &CallFrame) -> Option<Self> {
        let location = suspended.position();
        let at = location.position.map(|at| (at.line_number(), at.column_number()));
        let place = match &location.path {
            SourcePath::Path(path) => Place::Source { source: registry::by_path(path.to_str()?)?, at, exact: None },
            _ => at.map(|(line, column)| Place::Eval(line, column))?,
        };
        Some(Self { name: location.function_name.to_std_string_lossy(), place, is_async: true })
    }

    pub(super) fn promise_all(index: usize) -> Self {
        Self { name: "Promise.all".to_owned(), place: Place::PromiseAll(index), is_async: true }
    }

    /// Reads "name (path:line:column)". Either part may itself hold " (", so each split is tried.
    fn script(line: &str) -> Option<Self> {
        let mut parts = line.strip_suffix(')')?.rsplitn(3, ':');
        let (column, row, rest) = (parts.next()?.parse().ok(), parts.next()?.parse().ok(), parts.next()?);
        let at = row.zip(column);
        rest.match_indices(" (").find_map(|(split, _)| {
            let name = Some(&rest[..split]).filter(|&name| name != "<main>" && name != "<eval>").unwrap_or_default();
            let place = match &rest[split + 2..] {
                "eval at " => at.map_or(Place::Eval(1, 1), |(line, column)| Place::Eval(line, column)),
                path => Place::Source { source: registry::by_path(path)?, at, exact: None },
            };
            Some(Self { name: name.to_owned(), place, is_async: false })
        })
    }

    fn offset(&self) -> Option<(&Rc<Source>, u32)> {
        let Place::Source { source, at, exact } = &self.place else { return None };
        let reported = || at.map(|(line, column)| source.shown_offset(source.generated_offset(line, column)));
        Some((source, exact.or_else(reported).unwrap_or(0)))
    }

    pub(super) fn is_user_code(&self) -> bool {
        matches!(&self.place, Place::Source { source, .. } if source.is_user_code)
    }

    /// Whether the two frames stand in the same function.
    pub(super) fn shares_function(&self, other: &Self) -> bool {
        let function =
            |frame: &Self| frame.offset().map(|(source, at)| (source.id, source.function_at(at).map(|it| it.span)));
        function(self).is_some_and(|own| function(other) == Some(own))
    }

    fn mapped(&self) -> Option<MappedPosition> {
        mapping::map(&self.file().filter(|_| self.is_user_code())?, self.line_and_column()?)
    }

    pub(super) fn file(&self) -> Option<Rc<str>> {
        self.offset().map(|(source, _)| source.name.clone())
    }

    pub(super) fn line_and_column(&self) -> Option<(u32, u32)> {
        match &self.place {
            Place::Native | Place::PromiseAll(_) => None,
            Place::Eval(line, column) => Some((*line, *column)),
            Place::Source { source, at: Some((line, column)), exact: None } => Some(source.position(*line, *column)),
            Place::Source { source, exact, .. } => Some(source.line_and_column(exact.unwrap_or(0))),
        }
    }

    /// The function's name with its class or object, as in `Server.listen` or `new Server`. Empty if it has none.
    pub(super) fn label(&self) -> &str {
        let Some((source, offset)) = self.offset() else {
            return if self.name.is_empty() { "eval" } else { &self.name };
        };
        match source.function_at(offset) {
            Some(function) => function.label.as_deref().unwrap_or(&self.name),
            None if source.wrapper.is_some() && source.is_user_code && !source.name.is_empty() => "Object.<anonymous>",
            None => "",
        }
    }

    /// The start of the `throw` that this frame stands at. Boa reports the start of the thrown expression.
    fn throw_keyword(&self) -> Option<u32> {
        let (source, offset) = self.offset()?;
        let before = source.original().get(..offset as usize)?.trim_end_matches([' ', '\t', '(']);
        before.strip_suffix("throw").map(|before| before.len() as u32)
    }

    pub(super) fn is_at_throw(&self) -> bool {
        self.throw_keyword().is_some()
    }

    /// The text of the line, and the column in it, if this is user code.
    pub(super) fn source_line(&self) -> Option<(String, u32)> {
        let (source, offset) = self.offset().filter(|_| self.is_user_code())?;
        let (before, line) = source.line_around(offset);
        Some((line.to_owned(), before.encode_utf16().count() as u32 + 1))
    }

    pub(super) fn code_frame(&self) -> Option<String> {
        let (source, offset) = self.offset().filter(|_| self.is_user_code())?;
        Some(code_frame(source, self.throw_keyword().unwrap_or(offset)))
    }

    /// The frame's line in a stack, after "at".
    fn write(&self, mapped: Option<MappedPosition>, out: &mut impl Write) -> fmt::Result {
        let label = self.label();
        out.write_str(if self.is_async { "async " } else { "" })?;
        if !label.is_empty() {
            write!(out, "{label} (")?;
        }
        match (&self.place, mapped) {
            (Place::PromiseAll(index), _) => write!(out, "index {index}")?,
            (_, Some(at)) => write!(out, "{}:{}:{}", at.file, at.line, at.column)?,
            (_, None) => {
                out.write_str(self.file().as_deref().filter(|file| !file.is_empty()).unwrap_or(ANONYMOUS))?;
                self.line_and_column().map_or(Ok(()), |(line, column)| write!(out, ":{line}:{column}"))?;
            }
        }
        out.write_str(if label.is_empty() { "" } else { ")" })
    }
}

fn code_frame(source: &Source, offset: u32) -> String {
    let mapped = mapping::map(&source.name, source.line_and_column(offset)).and_then(|at| at.code_frame());
    mapped.unwrap_or_else(|| source.frame(Span::sized(offset, 1)))
}

impl fmt::Display for Frame {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.write(None, out)
    }
}

fn entries(backtrace: &str) -> impl Iterator<Item = &str> {
    backtrace.split('\n').filter_map(|line| line.strip_prefix("    at "))
}

fn native_name(entry: &str) -> Option<&str> {
    entry.strip_suffix(" (native)")
}

fn to_frames<'a>(entries: impl Iterator<Item = &'a str>) -> Vec<Frame> {
    let mut frames: Vec<_> =
        entries.filter_map(|entry| native_name(entry).map_or_else(|| Frame::script(entry), Frame::native)).collect();
    // A replaced built-in that calls Boa's own is on the stack twice.
    frames.dedup_by(|a, b| matches!((&a.place, &b.place), (Place::Native, Place::Native)) && a.name == b.name);
    frames
}

pub(super) fn parse(backtrace: &str) -> Vec<Frame> {
    to_frames(entries(backtrace))
}

/// The code frame for the first user position in a stack that [`format`] wrote.
pub(super) fn parse_shown(stack: &str) -> Option<String> {
    entries(stack).find_map(|entry| {
        let mut parts = entry.trim_end_matches(')').rsplitn(3, ':');
        let (column, line, rest) = (parts.next()?.parse().ok()?, parts.next()?.parse().ok()?, parts.next()?);
        let rest = rest.strip_prefix("async ").unwrap_or(rest);
        let source = registry::by_name(rest).or_else(|| registry::by_name(rest.split_once(" (")?.1))?;
        let offset = source.offset_of(line, column).filter(|_| source.is_user_code)?;
        Some(code_frame(&source, offset))
    })
}

/// The frames that Boa recorded when `error` was first thrown.
pub(super) fn at_throw(error: &JsObject, context: &mut Context) -> Vec<Frame> {
    Backtrace::Recorded { holder: error.clone(), skipped: 0, awaiting: Vec::new() }.frames(context)
}

/// `Error.stackTraceLimit`, or `None` if it is not a number, in which case errors have no stack.
pub(super) fn limit(context: &Context) -> Option<usize> {
    let constructor = context.intrinsics().constructors().error().constructor();
    Some(own_value(&constructor, &js_string!("stackTraceLimit").into())?.as_number()? as usize)
}

/// Frames, which are read from Boa's text only if they are ever wanted.
#[derive(Clone, Trace, Finalize)]
#[boa_gc(unsafe_no_drop)]
pub(super) enum Backtrace {
    /// What Boa has recorded in one of its errors, less the innermost script frames.
    Recorded {
        holder: JsObject,
        skipped: usize,
        #[unsafe_ignore_trace]
        awaiting: Vec<Frame>,
    },
    Read(#[unsafe_ignore_trace] Vec<Frame>),
}

impl Backtrace {
    /// The stack now, for an error, leaving out the latest call of `above` and everything that it called.
    pub(super) fn capture(above: Option<&JsObject>, context: &mut Context) -> Self {
        let mut backtrace = Self::capture_at_least(limit(context).unwrap_or(0), above, context);
        if let Self::Recorded { awaiting, .. } = &mut backtrace {
            *awaiting = awaits::of_running_code(context);
        }
        backtrace
    }

    pub(super) fn capture_at_least(count: usize, above: Option<&JsObject>, context: &mut Context) -> Self {
        let skipped = above.and_then(|function| {
            let function = function.downcast_ref::<OrdinaryFunction>()?;
            let is_its_frame = |frame: &CallFrame| std::ptr::eq(&**frame.code_block(), function.codeblock());
            context.stack_trace().position(is_its_frame).map(|index| index + 1)
        });
        let skipped = skipped.unwrap_or(0);
        context.runtime_limits_mut().set_backtrace_limit(count.saturating_add(skipped + 2).saturating_mul(2));
        let holder = engine(context).originals.error.construct(&[], None, context);
        context.runtime_limits_mut().set_backtrace_limit(THROW_BACKTRACE_LIMIT);
        holder.map_or(Self::Read(Vec::new()), |holder| Self::Recorded { holder, skipped, awaiting: Vec::new() })
    }

    pub(super) fn frames(self, context: &mut Context) -> Vec<Frame> {
        let (holder, mut to_skip, awaiting) = match self {
            Self::Read(frames) => return frames,
            Self::Recorded { holder, skipped, awaiting } => (holder, skipped, awaiting),
        };
        let text = engine(context).originals.backtrace.call(&holder.into(), &[], context);
        let text = text.ok().and_then(|text| text.as_string()).unwrap_or_default().to_std_string_lossy();
        let mut frames = to_frames(entries(&text).skip_while(|entry| {
            let skips = to_skip > 0;
            to_skip -= usize::from(skips && native_name(entry).is_none());
            skips
        }));
        frames.extend(awaiting);
        frames
    }
}

pub(super) fn format(header: &JsString, frames: &[Frame]) -> JsString {
    let mut lines = String::new();
    for frame in frames {
        lines.push_str("\n    at ");
        let _ = frame.write(frame.mapped(), &mut lines);
    }
    JsString::concat(header.as_str(), JsString::from(lines).as_str())
}
