//! Reads the stack from a signal handler, so that code can be watched that never returns or never leaves a native.
//!
//! The thread may have been stopped anywhere, even inside the allocator. So nothing here that a handler calls may
//! allocate, free or wait, and it may use only what was complete before the code on the stack began to run.

mod statements;

use std::cell::Cell;

use arrayvec::ArrayString;
use boa_engine::vm::SourcePath;
use boa_engine::{Context, JsString};
use oxc_ast::ast::Program;
use oxc_span::Span;

pub(crate) use self::statements::Statements;
use crate::private_fields::shadow::{Call, Calls, Collector, Function, Stretch, mirrors_match};
use crate::source::{Source, is_identifier_part, registry};

/// How many calls are read, from the innermost.
const DEEPEST: usize = 128;
/// How many statements are looked at to place an instruction that has no position.
const MOST_CANDIDATES: usize = 16;

type Name = ArrayString<80>;

thread_local! {
    static IS_SAMPLED: Cell<bool> = const { Cell::new(false) };
}

/// What decides for how long some code runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Pace {
    /// Its work.
    Free,
    /// Its work, but it stands beside an `if` that reads the clock.
    Checked,
    /// The clock, which a loop around it watches.
    Spinning,
}

/// A call in progress.
pub struct SampledCall<'a> {
    /// The function's name. That of a native one is as its caller wrote it, such as `JSON.parse`.
    pub name: &'a str,
    /// The name that its source was compiled under. A native function has none.
    pub file: Option<&'a str>,
    /// The line and column that it is at.
    pub at: (u32, u32),
    /// Those at which the function starts.
    pub start: (u32, u32),
    /// What decides for how long it stays there.
    pub pace: Pace,
}

/// Reads the stack of one context.
pub struct StackReader {
    calls: Calls,
    collector: Collector,
}

impl StackReader {
    /// Only code that is compiled from now on will be seen. `None` if this build's layout of the stack is unknown.
    pub fn new(context: &mut Context) -> Option<Self> {
        mirrors_match().then(|| {
            IS_SAMPLED.set(true);
            Self { calls: Calls::of(context), collector: Collector::new() }
        })
    }

    /// Whether garbage is being collected.
    pub fn is_collecting(&self) -> bool {
        self.collector.is_at_work()
    }

    /// Shows `visit` the calls in progress, from the innermost.
    ///
    /// # Safety
    /// This must run on the context's thread, and the context must not have moved or been dropped.
    pub unsafe fn read(&self, visit: &mut dyn FnMut(SampledCall<'_>)) {
        // SAFETY: the caller's promise. The thread is here, so it does not change its stack meanwhile.
        let (calls, innermost) = unsafe { self.calls.read() };
        for (index, call) in calls.iter().enumerate().rev().take(DEEPEST) {
            match call {
                Call::Script { instruction, function } => {
                    visit_script(function, if index + 1 == calls.len() { innermost } else { *instruction }, visit);
                }
                Call::Native { name: Some(name), .. } => visit_native(name, calls[..index].last(), visit),
                Call::Native { .. } => {}
            }
        }
    }
}

/// Works out beforehand all that a handler will ask of a source, if this thread is sampled.
pub(crate) fn survey(program: &Program<'_>, source: &mut Source) {
    if IS_SAMPLED.get() {
        // Each of these finds the lines of one text on its first use.
        source.line_and_column(0);
        source.generated_offset(1, 1);
        source.statements =
            Some(if source.is_user_code { Statements::of(program, source.original()) } else { Statements::default() });
    }
}

fn to_name(characters: impl Iterator<Item = char>) -> Name {
    let mut name = Name::new();
    characters.into_iter().try_for_each(|character| name.try_push(character).ok());
    name
}

fn name_of(text: &JsString) -> Name {
    to_name(char::decode_utf16(text.iter()).map(|unit| unit.unwrap_or(char::REPLACEMENT_CHARACTER)))
}

fn with_source<T>(function: &Function, work: impl FnOnce(&Source, &Statements) -> T) -> Option<T> {
    let SourcePath::Path(path) = &function.map.path else { return None };
    registry::peek(path.to_str()?, |source| Some(work(source, source.statements.as_ref()?)))?
}

/// The stretches up to the one that holds `instruction`, and those after it.
fn split(function: &Function, instruction: u32) -> (&[Stretch], &[Stretch]) {
    let stretches = &function.map.stretches;
    stretches.split_at(stretches.partition_point(|stretch| stretch.start <= instruction))
}

fn generated_offset(source: &Source, stretch: &Stretch) -> Option<u32> {
    stretch.position.map(|position| source.generated_offset(position.line_number(), position.column_number()))
}

fn visit_script(function: &Function, instruction: u32, visit: &mut dyn FnMut(SampledCall<'_>)) {
    let seen = with_source(function, |source, statements| {
        let offset = locate(source, statements, function, instruction);
        let (own_name, around) = (name_of(&function.name), source.function_at(offset));
        visit(SampledCall {
            name: around.map_or("", |around| around.label.as_deref().unwrap_or(&own_name)),
            file: Some(&source.name),
            at: source.line_and_column(offset),
            start: source.line_and_column(around.map_or(0, |around| around.span.start)),
            pace: statements.pace_at(offset),
        });
    });
    if seen.is_none() && function.map.path == SourcePath::Eval {
        visit(native("eval"));
    }
}

/// The original offset of an instruction.
///
/// Boa places calls, assignments and the reading of properties. Any other instruction is given its function's opening
/// brace, so here it is put in a statement that starts between the placed instructions on either side of it.
fn locate(source: &Source, statements: &Statements, function: &Function, instruction: u32) -> u32 {
    let exact = |stretch: &Stretch| {
        let generated = generated_offset(source, stretch)?;
        (source.generated().as_bytes().get(generated as usize) != Some(&b'{')).then(|| source.shown_offset(generated))
    };
    let (before, after) = split(function, instruction);
    if let Some(offset) = before.last().and_then(exact) {
        return offset;
    }
    let (previous, next) = (before.iter().rev().find_map(exact), after.iter().find_map(exact));
    let brace = before.iter().rev().chain(after).find_map(|stretch| generated_offset(source, stretch));
    let function_at = |offset| source.function_at(offset).map(|function| function.span);
    let own = brace.filter(|&brace| source.to_original(brace) > 0).and_then(|it| function_at(source.to_original(it)));
    let whole = own.unwrap_or(Span::new(0, u32::MAX));
    let between = statements.between(previous.unwrap_or(whole.start), next.unwrap_or(whole.end));
    let candidates = || between.iter().take(MOST_CANDIDATES).filter(|start| function_at(start.offset) == own);
    let statement = candidates().find(|start| start.is_loop).or_else(|| candidates().next());
    statement.map(|start| start.offset).or(previous).or(next).unwrap_or(whole.start)
}

fn native(name: &str) -> SampledCall<'_> {
    SampledCall { name, file: None, at: (0, 0), start: (0, 0), pace: Pace::Free }
}

fn visit_native(name: &JsString, caller: Option<&Call>, visit: &mut dyn FnMut(SampledCall<'_>)) {
    let own = name_of(name);
    let written = match caller {
        // A replaced built-in that calls Boa's own is on the stack twice.
        Some(Call::Native { name: Some(outer), .. }) if outer == name => return,
        Some(Call::Script { instruction, function }) => with_source(function, |source, _| {
            let generated = generated_offset(source, split(function, *instruction).0.last()?)?;
            Some(callee_before(source, generated))
        }),
        _ => None,
    };
    match written.flatten() {
        // The engine's helpers stand for operators.
        Some(callee) if callee.starts_with("$_") => {}
        Some(callee) if callee.rsplit('.').next() == Some(&own) => visit(native(&callee)),
        _ if own.is_empty() => {}
        _ => visit(native(&own)),
    }
}

/// The one or two names before the parenthesis of a call.
fn callee_before(source: &Source, parenthesis: u32) -> Name {
    let before = source.generated().get(..parenthesis as usize).unwrap_or_default();
    let mut rest = before.trim_end_matches(is_identifier_part);
    if let Some(object) = rest.strip_suffix('.') {
        let start = object.trim_end_matches(is_identifier_part);
        // What follows a slash is the flags of a regular expression.
        rest = if start.len() < object.len() && !start.ends_with('/') { start } else { rest };
    }
    to_name(before[rest.len()..].chars())
}
