//! Edits to property accesses that would leave one of Boa's inline caches wrong. `builtins::shapes` has the rest.

use oxc_ast::ast::*;
use oxc_span::{GetSpan, Span};

use super::{HELPERS, Rewriter};

/// What built-in objects inherit, and scripts sometimes override on them.
const INHERITED: &[&str] = &["toString", "toLocaleString", "valueOf", "hasOwnProperty", "call", "apply", "bind"];

impl<'a> Rewriter<'a> {
    /// Writes `a.b` as `a["b"]`, which has no cache.
    pub(super) fn bypass_cache(&mut self, member: &StaticMemberExpression<'a>) {
        let dot = Span::new(member.object.span().end, member.property.span.start);
        self.edits.replace(dot, if member.optional { "?." } else { "" });
        self.edits.replace(member.property.span, format!("[\"{}\"]", member.property.name));
    }

    pub(super) fn is_unstable(&self, name: Span) -> bool {
        let unstable = &self.facts.unstable_properties;
        !unstable.is_empty() && unstable.contains(self.text_of(name))
    }

    pub(super) fn edit_property_assignment(&mut self, assignment: &AssignmentExpression<'a>) {
        let AssignmentTarget::StaticMemberExpression(member) = &assignment.left else { return };
        if !self.options.is_user_code {
            return;
        }
        let name = member.property.name.as_str();
        if matches!(name, "prototype" | "__proto__") && !assignment.right.is_function() {
            self.pass_through("asPrototype", assignment.right.span());
        } else if INHERITED.contains(&name) && matches!(member.object, Expression::Identifier(_)) {
            self.pass_through("reshape", member.object.span());
        }
    }

    /// Turns `delete a.b` into a call, and returns the parts that remain to be walked.
    pub(super) fn edit_delete<'e>(
        &mut self,
        unary: &'e UnaryExpression<'a>,
    ) -> Option<(&'e Expression<'a>, Option<&'e Expression<'a>>)> {
        let member = unary.argument.without_parentheses().as_member_expression()?;
        let object = member.object();
        if unary.operator != UnaryOperator::Delete || object.is_super() {
            return None;
        }
        let is_strict = self.function.is_strict;
        let after_object = object.span().end;
        let key = match member {
            MemberExpression::StaticMemberExpression(member) => {
                let rest = format!(",\"{}\",{is_strict})", member.property.name);
                self.edits.replace(Span::new(after_object, unary.span.end), rest);
                None
            }
            MemberExpression::ComputedMemberExpression(member) => {
                let key = member.expression.span();
                self.edits.replace(Span::new(after_object, key.start), ",(");
                self.edits.replace(Span::new(key.end, unary.span.end), format!("),{is_strict})"));
                Some(&member.expression)
            }
            MemberExpression::PrivateFieldExpression(_) => return None,
        };
        self.edits.replace(Span::new(unary.span.start, object.span().start), format!("{HELPERS}.remove("));
        Some((object, key))
    }
}
