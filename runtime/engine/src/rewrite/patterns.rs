//! Edits to destructuring.

use oxc_ast::ast::*;
use oxc_span::{GetSpan, Span};

use super::Rewriter;

impl<'a> Rewriter<'a> {
    /// Keeps a pattern of `length` elements from stepping the iterator of `value` after its end.
    pub(super) fn fuse(&mut self, length: usize, value: &Expression<'a>) {
        if length > 1 && self.options.is_user_code && !matches!(value, Expression::ArrayExpression(_)) {
            self.pass_through("fuse", value.span());
        }
    }

    pub(super) fn fuse_for(&mut self, pattern: &BindingPattern<'a>, value: &Expression<'a>) {
        if let BindingPattern::ArrayPattern(array) = pattern {
            self.fuse(array.elements.len() + usize::from(array.rest.is_some()), value);
        }
    }

    /// In `{ key: { nested }, ...rest }` Boa leaves the key in the rest, so it is taken once more into a variable.
    pub(super) fn exclude_from_rest(&mut self, key: &PropertyKey<'a>, property: Span, is_declaration: bool) {
        let is_repeatable = key.is_identifier()
            || key.as_expression().is_some_and(|key| key.is_literal() || key.is_identifier_reference());
        if is_repeatable {
            let name = self.text_of(key.span());
            let key = if key.span().start > property.start { format!("[{name}]") } else { name.to_owned() };
            let variable = if is_declaration { format!("$_k{}", property.start) } else { self.temporary().to_owned() };
            self.edits.insert(property.start, format!("{key}:{variable},"));
        }
    }
}
