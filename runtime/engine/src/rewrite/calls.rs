//! Edits to calls: positions for stacks and traces, and `eval`.

use oxc_ast::ast::*;
use oxc_span::{GetSpan, Span};

use super::variables::is_direct_eval;
use super::{HELPERS, Rewriter};

pub(super) const VISIBLE_EVAL: &str = "0&&eval()";

impl<'a> Rewriter<'a> {
    pub(super) fn edit_call(&mut self, call: &CallExpression<'a>) {
        self.note_call(&call.callee);
        if !self.is_call_in_open_chain(call) {
            self.check_library_call(call.span);
            self.mark_if_passed_on(call.span);
        }
        if is_direct_eval(call) {
            // The code may use `this`.
            self.note_this();
            self.evals_seen += 1;
            if let Some(code) = call.arguments.first().and_then(Argument::as_expression) {
                let renamed = Vec::from_iter(self.renamed_parameters.iter().map(|&id| self.facts[id].name)).join(",");
                self.wrap(code.span(), format!("{HELPERS}.eval(eval,{},\"{renamed}\",", self.function.is_strict), ")");
            }
        }
    }

    /// Boa overlooks an `eval` in a method or a field, and so keeps the variables around it where it cannot find them.
    /// Walks an object or a class, and says whether it needs a [`VISIBLE_EVAL`].
    pub(super) fn hides_eval(&mut self, walk: impl FnOnce(&mut Self)) -> bool {
        let before = self.evals_seen;
        walk(self);
        self.evals_seen > before
    }

    /// Boa calls a tag that is a method of `super` on the prototype.
    pub(super) fn edit_tag(&mut self, tag: &Expression<'a>) {
        if tag.without_parentheses().as_member_expression().is_some_and(|member| member.object().is_super()) {
            self.edits.wrap(tag.span(), "", ".bind(this)");
        }
    }

    /// Marks a call or a `new`, for the tools.
    pub(super) fn mark_if_passed_on(&mut self, span: Span) {
        if self.options.mark_positions && self.bare == span && self.discarded != span {
            self.mark_position(span);
        }
    }

    /// Boa records no position for an `await` or for a call whose result is passed straight on, but it does for an
    /// assignment around one.
    pub(super) fn mark_position(&mut self, span: Span) {
        let temporary = self.temporary();
        if self.bare == span {
            self.wrap(span, format!("{temporary}="), "");
        } else {
            self.wrap(span, format!("({temporary}="), ")");
        }
    }
}
