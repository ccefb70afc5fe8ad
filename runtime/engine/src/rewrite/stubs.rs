//! Chooses the functions that Boa is at first shown a [`Stub`] of, and says what each stub has to mention.

use oxc_ast::ast::*;
use oxc_span::{GetSpan, Span};

use super::grammar::is_false_keyword;
use super::tables::Home;
use super::variables::{Declared, VariableId};
use super::{APPEND, CHECK_DEPTH, HELPERS, LOAD, NULLISH, OBJECT, Rewriter, TEMPORARY};
use crate::source::{Form, OffsetMap, Stub, words_after};

/// A shorter function costs less to compile than its stub does.
const FEWEST_BYTES: u32 = 100;

/// What the second walk knows of a function that could have a stub.
pub(super) struct Candidate {
    whole: Span,
    /// Where its parameters start.
    opening: u32,
    form: Form,
    has_directive: bool,
    length: usize,
    uses_this: bool,
}

impl<'a> Rewriter<'a> {
    /// Notes a function that has just been walked. `borrowings` is what that count was before the walk.
    pub(super) fn offer_stub(
        &mut self,
        (whole, form): (Span, Form),
        parameters: &FormalParameters<'a>,
        body: &FunctionBody<'a>,
        borrowings: u32,
    ) {
        let length = parameters.items.iter().take_while(|parameter| parameter.initializer.is_none()).count();
        // A stub has plain parameters only, and a setter must have one.
        let may_be_setter = parameters.items.len() == 1 && length == 0;
        // Any other would have made its promise or its generator before its stub could do anything.
        let runs_at_once = !self.function.is_async && !self.function.is_generator;
        if self.options.allows_stubs
            && self.borrowings == borrowings
            && self.open_withs == 0
            && runs_at_once
            && !may_be_setter
        {
            self.candidates.push(Candidate {
                whole,
                opening: parameters.span.start,
                form,
                has_directive: body.has_use_strict_directive(),
                length,
                uses_this: form == Form::Arrow && self.function.this.depth.is_some(),
            });
        }
    }

    /// Notes a callee. A function that is called where it is written gains nothing by waiting.
    pub(super) fn note_immediate_call(&mut self, callee: &Expression<'a>) {
        let callee = callee.without_parentheses();
        let function = callee.as_member_expression().map_or(callee, |method| method.object().without_parentheses());
        if function.is_function() {
            self.called_at_once = function.span().end;
        }
    }

    /// The stubs for the edited text, in order of their starts.
    pub(super) fn stubs(&mut self, generated: &str, map: &OffsetMap) -> Vec<Stub> {
        // An `eval` or a `with` changes how Boa compiles the code around it.
        if self.facts.direct_evals > 0 || self.facts.variables.iter().any(|it| it.declared == Declared::Dynamically) {
            return Vec::new();
        }
        self.facts.captures.sort_unstable_by_key(|&(at, _)| at);
        self.candidates.sort_unstable_by_key(|candidate| candidate.opening);
        self.candidates.iter().filter_map(|candidate| self.stub(candidate, generated, map)).collect()
    }

    fn stub(&self, candidate: &Candidate, generated: &str, map: &OffsetMap) -> Option<Stub> {
        let &Candidate { whole, opening, form, has_directive, length, uses_this } = candidate;
        let span = Span::new(map.generated(opening)?, map.generated(whole.end - 1)? + 1);
        let text = span.source_text(generated);
        let mentions = |words: &[&str]| words.iter().any(|word| text.contains(word));
        // The function will be parsed as a script, with nothing around it.
        let needs_surroundings = mentions(&["<!--", "-->", "\\u"])
            || (text.contains("import") && text.contains("meta"))
            || (form == Form::Arrow && mentions(&["arguments", "super", "target"]));
        if span.size() < FEWEST_BYTES || !text.starts_with('(') || needs_surroundings {
            return None;
        }
        let mut names = Vec::from_iter(self.outer_variables(whole).map(|id| self.facts[id].name));
        if names.iter().any(|name| is_false_keyword(name)) {
            return None;
        }
        let is_everywhere =
            |name: &&str| [HELPERS, CHECK_DEPTH, NULLISH, APPEND, LOAD, TEMPORARY, OBJECT].contains(name);
        names.extend(words_after("$_", text).filter(|name| !is_everywhere(name)));
        names.sort_unstable();
        names.dedup();
        Some(Stub { span, form, has_directive, length, uses_this, names: names.join(",").into() })
    }

    /// The variables that the code in `span` uses and a scope around it holds, under their own names.
    fn outer_variables(&self, span: Span) -> impl Iterator<Item = VariableId> {
        let captures = &self.facts.captures;
        let inside = captures[captures.partition_point(|&(at, _)| at < span.start)..].iter();
        inside.take_while(move |(at, _)| *at < span.end).map(|&(_, id)| id).filter(move |&id| {
            let variable = &self.facts[id];
            variable.home == Home::Scope
                && variable.name != "arguments"
                && !(span.start..span.end).contains(&variable.owner)
        })
    }
}
