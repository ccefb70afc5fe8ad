//! Edits to calls: depth checks, positions for errors, `eval` and promise executors.

use oxc_ast::ast::*;
use oxc_span::{GetSpan, Span};

use super::facts::{is_forwarding, is_prototype};
use super::{CHECK_DEPTH, HELPERS, Rewriter};

/// Whether looking up a method on `object` could fail because there is no object.
pub(crate) fn can_fail_lookup(object: &Expression<'_>) -> bool {
    match object.without_parentheses() {
        Expression::Identifier(identifier) => {
            let name = identifier.name.as_str();
            !["console", "process", "Math", "JSON", "Object", "Array", "String", "Number", "Promise", "Reflect"]
                .contains(&name)
        }
        Expression::Super(_)
        | Expression::ArrayExpression(_)
        | Expression::NewExpression(_)
        | Expression::FunctionExpression(_)
        | Expression::StringLiteral(_)
        | Expression::TemplateLiteral(_)
        | Expression::RegExpLiteral(_) => false,
        other => !is_prototype(other),
    }
}

/// Whether parentheses around `call` would end an optional chain early.
fn is_in_optional_chain(call: &CallExpression<'_>) -> bool {
    let mut link = &call.callee;
    let mut is_optional = call.optional;
    while !is_optional {
        (link, is_optional) = match (link, link.as_member_expression()) {
            (_, Some(member)) => (member.object(), member.optional()),
            (Expression::CallExpression(call), _) => (&call.callee, call.optional),
            _ => return false,
        };
    }
    true
}

impl<'a> Rewriter<'a> {
    pub(super) fn edit_call(&mut self, call: &CallExpression<'a>) {
        let member = call.callee.as_member_expression();
        // `f.call()`, `f.apply()` and `table[key]()` are how code recurses into functions that it does not name.
        let forwards = member.is_some_and(|member| {
            member.is_computed() || (is_forwarding(member) && self.is_unknown_function(member.object()))
        });
        let callee = self.text_of(call.callee.span());
        let passes_itself = call.arguments.iter().any(|argument| self.text_of(argument.span()) == callee);
        let checks_depth = self.facts.recursive_calls.contains(&call.span.end)
            || passes_itself
            || (forwards && self.options.is_user_code);
        let needs_position = self.options.is_user_code
            && self.positioned != call.span
            && member.map(MemberExpression::object).is_some_and(|object| match object {
                // Without a `this`, a function fails where it first uses it.
                Expression::ThisExpression(_) => self.function.this_depth.is_none(),
                _ => can_fail_lookup(object),
            });
        let is_passed_on = self.options.mark_positions && self.bare == call.span && self.discarded != call.span;
        if (checks_depth || needs_position || is_passed_on) && !is_in_optional_chain(call) {
            if checks_depth {
                self.check_depth(call.span);
            }
            if needs_position || is_passed_on {
                self.mark_position(call.span);
            }
        }
        if let Expression::Identifier(callee) = &call.callee
            && callee.name == "eval"
            && let Some(code) = call.arguments.first().and_then(Argument::as_expression)
        {
            self.wrap(code.span(), format!("{HELPERS}.eval(eval,{},", self.function.is_strict), ")");
        }
    }

    fn is_unknown_function(&self, function: &Expression<'a>) -> bool {
        !function.as_member_expression().is_some_and(|member| is_prototype(member.object()))
            && !matches!(function.without_parentheses(), Expression::FunctionExpression(_))
    }

    pub(super) fn edit_chain(&mut self, chain: &ChainExpression<'a>) {
        if matches!(chain.expression, ChainElement::CallExpression(_))
            && self.facts.recursive_calls.contains(&chain.span.end)
        {
            self.check_depth(chain.span);
        }
    }

    /// Returns whether the callee has been replaced, and so must not be walked.
    pub(super) fn edit_new(&mut self, new: &NewExpression<'a>) -> bool {
        if self.facts.recursive_calls.contains(&new.span.end) {
            self.check_depth(new.span);
        }
        // The constructor swallows its executor's error, after which Boa's stack holds leftovers. They would be taken
        // for the waiting arguments, unless a function returns in between.
        if self.function.open_argument_lists > 0
            && matches!(&new.callee, Expression::Identifier(callee) if callee.name == "Promise")
            && let [executor] = new.arguments.as_slice()
            && !executor.is_spread()
        {
            let head = Span::new(new.span.start, executor.span().start);
            self.edits.replace(head, format!("{HELPERS}.construct(Promise,"));
            return true;
        }
        false
    }

    fn check_depth(&mut self, span: Span) {
        if !std::mem::replace(&mut self.function.is_depth_checked, true) {
            self.wrap(span, format!("({CHECK_DEPTH}(),"), ")");
        }
    }

    /// Boa records no position for an `await` or for a method's lookup, but does for an assignment around one.
    pub(super) fn mark_position(&mut self, span: Span) {
        let temporary = self.temporary();
        if self.bare == span {
            self.wrap(span, format!("{temporary}="), "");
        } else {
            self.wrap(span, format!("({temporary}="), ")");
        }
    }

    /// Accessors, conversions and proxy traps recurse with no call written, so those that might check on entry.
    pub(super) fn check_implicit_recursion(
        &mut self,
        key: &PropertyKey<'a>,
        is_accessor: bool,
        function: &Function<'a>,
    ) {
        let Some(body) = &function.body else { return };
        let name = self.text_of(key.span());
        let can_recurse = match (name, function.params.items.len()) {
            _ if is_accessor => self.text_of(body.span).contains(&format!("this.{name}")),
            ("toString" | "valueOf" | "toJSON", _) | ("get", 3) | ("set", 4) => self.options.is_user_code,
            _ => false,
        };
        if can_recurse && let Some(first) = body.statements.first() {
            self.edits.insert(first.span().start, format!("{CHECK_DEPTH}();"));
        }
    }
}
