//! Stand-ins of the same length for valid source that oxc refuses.
//!
//! The syntax tree of the masked text has the right offsets for the written one. Only the written text goes on to Boa,
//! so a mask cannot make a wrong program run.

use oxc_allocator::Allocator;
use oxc_ast::ast::Expression;
use oxc_parser::Parser;
use oxc_span::{GetSpan, SourceType, Span};

use super::parse::{INVALID_TARGET, SyntaxProblem};

/// `text` with the cause of `problem` masked, if it is one of the known ones.
pub(super) fn mask(text: &str, problem: &SyntaxProblem) -> Option<String> {
    let written = text.get(problem.span.start as usize..problem.span.end as usize)?;
    let (span, stand_in) = if problem.message == INVALID_TARGET {
        call_as_target(written, problem.span)?
    } else if written == "in" {
        // In the first clause of a `for`, oxc refuses `in` even inside the block of an arrow function.
        (problem.span, "< ".to_owned())
    } else {
        spread_into_async(text, problem.span.start)?
    };
    Some([&text[..span.start as usize], &stand_in, &text[span.end as usize..]].concat())
}

/// Outside strict code `f() = 1` fails only when it runs. The arguments are masked as a property.
fn call_as_target(written: &str, span: Span) -> Option<(Span, String)> {
    let allocator = Allocator::default();
    let Ok(Expression::CallExpression(call)) = Parser::new(&allocator, written, SourceType::cjs()).parse_expression()
    else {
        return None;
    };
    let arguments = Span::new(span.start + call.callee.span().end, span.end);
    Some((arguments, format!(".{}", "$".repeat(arguments.size() as usize - 1))))
}

/// oxc takes every `async(...name` for the start of an arrow function. The dots of the last one are masked.
fn spread_into_async(text: &str, before: u32) -> Option<(Span, String)> {
    let (at, _) = text[..before as usize].rmatch_indices("...").find(|(at, _)| {
        text[..*at].trim_end().strip_suffix('(').is_some_and(|callee| callee.trim_end().ends_with("async"))
    })?;
    Some((Span::sized(at as u32, 3), "   ".to_owned()))
}
