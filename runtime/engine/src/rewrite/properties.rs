//! Edits to property accesses that would leave one of Boa's inline caches wrong. `crate::objects` has the rest.

use oxc_ast::ast::*;
use oxc_ast_visit::Visit;
use oxc_span::{GetSpan, Span};

use super::nullish::Access;
use super::{HELPERS, Rewriter};

impl<'a> Rewriter<'a> {
    pub(super) fn walk_member(&mut self, member: &MemberExpression<'a>, access: Access) {
        if access != Access::Read {
            if self.is_call_as_target(member) {
                self.note_call(member.object());
                return self.visit_expression(member.object());
            }
            self.note_implicit_call();
            self.edit_length_target(member);
        }
        self.walk_object_of(member, access);
        if let MemberExpression::ComputedMemberExpression(member) = member {
            self.bare = member.expression.span();
            self.walk_operand(&member.expression);
        }
        if !matches!(access, Access::Write(_)) && !member.optional() {
            self.learn_presence(member.object());
        }
    }

    /// From its second run, a cached store to an array's length keeps the elements. `a["length"]` has no cache, and
    /// the helper shortens a long array without listing its elements.
    fn edit_length_target(&mut self, member: &MemberExpression<'a>) {
        if let MemberExpression::StaticMemberExpression(member) = member
            && member.property.name == "length"
        {
            if self.options.is_user_code && !member.object.is_super() {
                self.pass_through("resizable", member.object.span());
            }
            self.edits.replace(Span::new(member.object.span().end, member.span.end), "[\"length\"]");
        }
    }

    /// Turns `delete a.b` into a call and walks its parts. Returns whether `unary` was such an operation.
    pub(super) fn walk_delete(&mut self, unary: &UnaryExpression<'a>) -> bool {
        let operand = unary.argument.without_parentheses();
        let (member, chain) = match operand {
            Expression::ChainExpression(chain) => (chain.expression.as_member_expression(), Some(chain)),
            other => (other.as_member_expression(), None),
        };
        let Some(member) = member.filter(|member| !member.object().is_super()) else { return false };
        if matches!(member, MemberExpression::PrivateFieldExpression(_)) {
            return false;
        }
        self.note_implicit_call();
        match chain {
            Some(chain) => self.walk_chain(chain, "true", |rewriter| rewriter.walk_removal(unary, member)),
            None => self.walk_removal(unary, member),
        }
        true
    }

    fn walk_removal(&mut self, unary: &UnaryExpression<'a>, member: &MemberExpression<'a>) {
        let object = member.object();
        let key = match member {
            MemberExpression::ComputedMemberExpression(member) => Some(&member.expression),
            _ => None,
        };
        // What a skipped chain leaves unevaluated cannot become an argument.
        let can_skip_key = key.is_none_or(|key| key.is_literal() || key.is_identifier_reference());
        let can_be_call = if member.optional() { can_skip_key } else { !self.is_in_open_chain(object) };
        if can_be_call {
            self.edit_removal(unary, member, key);
        }
        std::iter::once(object).chain(key).for_each(|part| self.visit_expression(part));
    }

    fn edit_removal(
        &mut self,
        unary: &UnaryExpression<'a>,
        member: &MemberExpression<'a>,
        key: Option<&Expression<'a>>,
    ) {
        let (object, is_strict) = (member.object().span(), self.function.is_strict);
        self.edits.replace(Span::new(unary.span.start, unary.argument.span().start), " ");
        self.protect_statement(unary.span.start);
        self.wrap(member.span(), format!("{HELPERS}.remove("), format!(",{is_strict})"));
        let fallback = if member.optional() { "??0" } else { "" };
        match key.map(GetSpan::span) {
            Some(key) => {
                self.edits.replace(Span::new(object.end, key.start), format!("{fallback},("));
                self.edits.replace(Span::new(key.end, member.span().end), ")");
            }
            None => {
                let name = member.static_property_name().unwrap_or_default();
                self.edits.replace(Span::new(object.end, member.span().end), format!("{fallback},\"{name}\""));
            }
        }
    }
}
