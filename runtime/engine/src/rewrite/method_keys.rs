//! Computed keys of a class's methods, which Boa leaves out when it works out scopes.
//!
//! A function in such a key, or a variable of an outer function, therefore goes wrong. The key of a field does not, so the
//! expression moves into a static field just before the method, which is deleted again.

use oxc_ast::ast::*;
use oxc_ast_visit::{Visit, walk};
use oxc_span::{GetSpan, Span};

use super::Rewriter;
use super::variables::{Declared, Facts, VariableId};

const FIELD: &str = "$_k$";

/// Looks for what needs a scope.
struct Search<'f, 'a> {
    facts: &'f Facts<'a>,
    /// The start of the function around the class, unless that is at the top level.
    function: Option<u32>,
    is_found: bool,
}

impl<'a> Visit<'a> for Search<'_, 'a> {
    fn visit_expression(&mut self, expression: &Expression<'a>) {
        match expression {
            Expression::FunctionExpression(_)
            | Expression::ArrowFunctionExpression(_)
            | Expression::ClassExpression(_)
            | Expression::ThisExpression(_) => self.is_found = true,
            _ => walk::walk_expression(self, expression),
        }
    }

    fn visit_identifier_reference(&mut self, reference: &IdentifierReference<'a>) {
        let variable = &self.facts[VariableId::of(reference)];
        let is_global = matches!(variable.declared, Declared::Globally(_));
        self.is_found |= !is_global && self.function.is_some_and(|start| start != variable.owner);
    }
}

impl<'a> Rewriter<'a> {
    pub(super) fn edit_method_key(&mut self, method: &MethodDefinition<'a>) {
        let Some(key) = method.key.as_expression().filter(|_| method.computed) else { return };
        let function = self.function.index.map(|index| self.functions[index].span.start);
        let mut search = Search { facts: &self.facts, function, is_found: false };
        search.visit_expression(key);
        if !search.is_found {
            return;
        }
        let (head, held) = (Span::new(method.span.start, key.span().start), self.temporary());
        let modifiers = self.text_of(head);
        self.edits.replace(head, ";static[");
        let close = format!("),\"{FIELD}\")];static{{delete this.{FIELD}}}{modifiers}{held}");
        self.edits.enclose(key.span(), format!("({held}=("), close);
    }
}
