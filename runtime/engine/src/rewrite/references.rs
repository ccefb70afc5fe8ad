//! How Boa is shown each mention of a variable.
//!
//! Most stay as they are written. A variable is spelt otherwise if Boa cannot take its name, or if it lives in the table
//! of a large scope (see `tables`).

use oxc_ast::ast::*;
use oxc_span::{GetSpan, Span};

use super::grammar::is_false_keyword;
use super::tables::Home;
use super::variables::{Declared, Global, VariableId};
use super::{HELPERS, RENAMED, Rewriter, VALUE};

impl<'a> Rewriter<'a> {
    /// Whether the name may stand for a global that a later script declares. See `crate::later_globals`.
    pub(super) fn may_be_declared_later(&self, id: VariableId) -> bool {
        let is_open = match self.facts[id].declared {
            Declared::Globally(global) => global != Global::Permanent,
            other => other == Declared::Dynamically,
        };
        is_open && self.options.is_user_code
    }

    /// How often `RENAMED` is put before the name: once if Boa cannot take it, and once for a repeated parameter.
    fn prefix_count(&self, id: VariableId) -> usize {
        usize::from(self.facts[id].is_renamed) + usize::from(self.renamed_parameters.contains(&id))
    }

    pub(super) fn is_respelt(&self, id: VariableId) -> bool {
        self.prefix_count(id) > 0 || self.facts[id].home != Home::Scope
    }

    /// The name that Boa knows the variable by in its scope.
    pub(super) fn name_text(&self, id: VariableId) -> String {
        match (self.prefix_count(id), self.facts[id].name) {
            (0, name) if is_false_keyword(name) => format!("({name})"),
            (count, name) => RENAMED.repeat(count) + name,
        }
    }

    /// An expression that reads the variable.
    pub(super) fn read_text(&self, id: VariableId) -> String {
        let variable = &self.facts[id];
        variable.home.read_text(variable.name).unwrap_or_else(|| self.name_text(id))
    }

    /// The text of `expression` if it is `this` or a variable, which can be read again at no cost and to no effect.
    pub(super) fn repeatable(&self, expression: &Expression<'a>) -> Option<String> {
        match expression {
            Expression::ThisExpression(_) => Some("this".to_owned()),
            Expression::Identifier(reference) => {
                let id = VariableId::of(reference);
                let is_plain =
                    !matches!(self.facts[id].declared, Declared::Globally(_)) && self.facts[id].home == Home::Scope;
                (is_plain && self.open_withs == 0 && self.facts[id].declared != Declared::Dynamically)
                    .then(|| self.name_text(id))
            }
            _ => None,
        }
    }

    /// Boa misses some of the mentions that come before a declaration, so this call refuses them all.
    fn early_text(&self, reference: &IdentifierReference<'a>) -> Option<String> {
        let is_early = self.facts.early_mentions.contains(&reference.span.start);
        is_early.then(|| format!("{HELPERS}.early(\"{}\")", reference.name))
    }

    /// Whether strict code has it as a function expression's own name, which Boa guards only if the function says so.
    fn is_own_name(&self, id: VariableId) -> bool {
        self.function.is_strict
            && self.facts[id].declared == Declared::Otherwise
            && self.facts[id].function_end.is_some()
    }

    pub(super) fn edit_read(&mut self, reference: &IdentifierReference<'a>) {
        let (id, span) = (VariableId::of(reference), reference.span);
        if let Some(refusal) = self.early_text(reference) {
            return self.replace(span, refusal);
        }
        if self.is_respelt(id) {
            let text = self.read_text(id);
            // A function that is called from a table must not get the table as its `this`.
            let is_method = self.callee == span && self.facts[id].home != Home::Scope && !text.ends_with(')');
            return self.replace(span, if is_method { format!("(0,{text})") } else { text });
        }
        if is_false_keyword(&reference.name) {
            self.parenthesize(span);
        }
    }

    pub(super) fn edit_target(&mut self, reference: &IdentifierReference<'a>) {
        let id = VariableId::of(reference);
        self.facts[id].writes_seen += 1;
        if let Some(refusal) = self.early_text(reference) {
            self.replace(reference.span, refusal + ".$");
        } else if self.is_own_name(id) {
            let name = self.name_text(id);
            self.replace(reference.span, format!("({{get $(){{return {name}}},set $({VALUE}){{const $=0;$=1}}}}).$"));
        } else if self.is_respelt(id) {
            let variable = &self.facts[id];
            self.replace(
                reference.span,
                variable.home.target_text(variable.name).unwrap_or_else(|| self.name_text(id)),
            );
        }
    }

    pub(super) fn edit_binding_name(&mut self, binding: &BindingIdentifier<'a>) {
        let id = VariableId::declared_by(binding);
        if self.prefix_count(id) > 0 {
            self.edits.replace(binding.span, self.name_text(id));
        }
    }

    /// Spells out the key of `{ name }` if the variable is about to be spelt otherwise.
    pub(super) fn expand_shorthand(&mut self, name: Span, id: VariableId, separator: &str) {
        let is_refused = self.facts.early_mentions.contains(&name.start) || self.is_own_name(id);
        if is_refused || self.is_respelt(id) || self.may_be_declared_later(id) || is_false_keyword(self.facts[id].name)
        {
            self.edits.insert(name.start, format!("{}{separator}", self.text_of(name)));
        }
    }

    /// Names an anonymous function or class after a variable that Boa will not see it assigned to.
    pub(super) fn name_after(&mut self, id: VariableId, value: &Expression<'a>) {
        if value.is_anonymous_function_definition() {
            let name = self.facts[id].name;
            self.wrap(value.span(), format!("{{\"{name}\":"), format!("}}[\"{name}\"]"));
        }
    }

    pub(super) fn keep_name(&mut self, id: VariableId, value: &Expression<'a>) {
        if self.is_respelt(id) || self.may_be_declared_later(id) {
            self.name_after(id, value);
        }
    }

    /// The call that gives a renamed function or class its written name back, up to the function itself.
    pub(super) fn restore_name_text(&self, binding: Option<&BindingIdentifier<'a>>) -> Option<String> {
        let variable = &self.facts[VariableId::declared_by(binding?)];
        variable.is_renamed.then(|| format!("{HELPERS}.restoreName(\"{}\",", variable.name))
    }

    /// The start of the call that refuses a value for the variable, if that may have become a global `const`.
    fn assignment_check(&self, id: VariableId) -> Option<String> {
        self.may_be_declared_later(id).then(|| format!("{HELPERS}.assignable(\"{}\",", self.facts[id].name))
    }

    /// Checks the value of `name = value` and its relatives.
    pub(super) fn check_assigned_value(&mut self, id: VariableId, value: &Expression<'a>) {
        if let Some(check) = self.assignment_check(id) {
            self.wrap(value.span(), check, ")");
        }
    }

    pub(super) fn check_update(&mut self, id: VariableId, update: Span) {
        if let Some(check) = self.assignment_check(id) {
            self.wrap(update, format!("({check}),"), ")");
        }
    }

    /// Checks what a pattern or the head of a loop gives to the variable.
    pub(super) fn check_target(&mut self, id: VariableId, target: Span) {
        if let Some(check) = self.assignment_check(id) {
            self.edits.wrap(target, format!("({{set $({VALUE}){{"), format!("={check}{VALUE})}}}}).$"));
        }
    }
}
