//! TypeScript and source maps, as Node handles them. Nothing here knows the engine.

mod blanks;
mod function;
mod source_map;
mod strip;
mod transform;

use oxc_allocator::Allocator;
use oxc_ast::ast::Program;
use oxc_diagnostics::OxcDiagnostic;
use oxc_parser::{ParseOptions, Parser};
use oxc_span::{SourceType, Span};

pub use function::{Dialect, ModuleFunction, requested_modules, to_function};
pub use source_map::{Mapping, SourceMap, map_reference};
pub use strip::strip;
pub use transform::{Imports, Transformed, transform};

/// Why a text could not be turned into JavaScript.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Problem {
    /// Whether it is valid TypeScript that this mode cannot handle, as against a syntax error.
    pub is_unsupported: bool,
    /// What is wrong.
    pub message: String,
    /// The bytes at fault.
    pub range: std::ops::Range<usize>,
}

impl Problem {
    fn unsupported(message: &str, span: Span) -> Self {
        Self { is_unsupported: true, message: message.to_owned(), range: span.start as usize..span.end as usize }
    }

    fn invalid(diagnostic: &OxcDiagnostic) -> Self {
        let label = diagnostic.labels.iter().find(|label| label.primary()).or(diagnostic.labels.first());
        let range = label.map_or(0..0, |label| label.offset() as usize..(label.offset() + label.len()) as usize);
        Self { is_unsupported: false, message: diagnostic.message.to_string(), range }
    }

    /// The place in `text`, as Node shows it above a stack: `name:line`, that line, and carets under the fault.
    pub fn frame(&self, name: &str, text: &str) -> String {
        let (before, after) = text.split_at(text.floor_char_boundary(self.range.start));
        let lead = before.rsplit('\n').next().unwrap_or_default();
        let rest = after.lines().next().unwrap_or_default();
        let width = rest[..rest.floor_char_boundary(self.range.len())].chars().count().max(1);
        let indent: String = lead.chars().map(|letter| if letter == '\t' { '\t' } else { ' ' }).collect();
        format!("{name}:{}\n{lead}{rest}\n{indent}{}\n", before.matches('\n').count() + 1, "^".repeat(width))
    }
}

fn parse<'a>(text: &'a str, allocator: &'a Allocator) -> Result<Program<'a>, Problem> {
    parse_as(SourceType::ts(), text, allocator)
}

fn parse_as<'a>(language: SourceType, text: &'a str, allocator: &'a Allocator) -> Result<Program<'a>, Problem> {
    let options = ParseOptions { allow_return_outside_function: true, ..ParseOptions::default() };
    let parsed = Parser::new(allocator, text, language.with_unambiguous(true)).with_options(options).parse();
    match parsed.diagnostics.errors().next() {
        Some(diagnostic) => Err(Problem::invalid(diagnostic)),
        None => Ok(parsed.program),
    }
}
