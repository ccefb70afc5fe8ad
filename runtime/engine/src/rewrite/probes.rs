//! The calls of the [probes](crate::Probes).

use oxc_ast::ast::*;
use oxc_span::{GetSpan, Span};

use super::{HELPERS, Rewriter};

impl<'a> Rewriter<'a> {
    fn entry_call(&self) -> String {
        let start = self.function.index.map(|index| self.functions[index].span.start.to_string());
        format!("{HELPERS}.enter({})", start.unwrap_or_default())
    }

    /// `start` is where the first statement of the body is, or would be.
    pub(super) fn probe_entry(&mut self, start: u32) {
        if self.options.probe {
            self.edits.insert(start, format!(";{};", self.entry_call()));
        }
    }

    pub(super) fn probe_concise_body(&mut self, body: &Expression<'a>) {
        if self.options.probe {
            self.wrap(body.span(), format!("({},", self.entry_call()), ")");
        }
        self.probe_result(body, body.span());
    }

    /// `written` is the `return` that gives the value, if there is one.
    pub(super) fn probe_result(&mut self, value: &Expression<'a>, written: Span) {
        use Expression::{ArrayExpression, BinaryExpression, TemplateLiteral, UnaryExpression};

        let is_plain = value.is_literal()
            || value.is_function()
            || matches!(value, ArrayExpression(_) | BinaryExpression(_) | TemplateLiteral(_) | UnaryExpression(_));
        let awaits_any = self.function.is_async && self.function.is_generator;
        if self.options.probe && (awaits_any || !is_plain) {
            self.wrap(value.span(), format!("{HELPERS}.returning(("), format!("),{})", written.start));
        }
    }
}
