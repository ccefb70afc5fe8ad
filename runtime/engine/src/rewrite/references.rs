//! How Boa is shown each mention of a variable.
//!
//! Most stay as they are written. A variable is spelt otherwise if Boa cannot take its name, if it lives in the table
//! of a large scope (see `tables`), or if it is a global that a later script may declare with `let`, `const` or
//! `class`. Boa decides while compiling that such a global is a property of the global object, so the edited code first
//! asks the `LATER` object, which has an accessor for each name that was declared too late.

use oxc_ast::ast::*;
use oxc_span::{GetSpan, Span};

use super::grammar::is_false_keyword;
use super::tables::Home;
use super::variables::{Declared, Global, VariableId, variable_in};
use super::{APPEND, HELPERS, LATER, RENAMED, Rewriter, TEMPORARY, VALUE};

impl<'a> Rewriter<'a> {
    /// Whether a later script may declare the variable. Only in a script is that expected of a global that exists.
    pub(super) fn may_be_declared_later(&self, id: VariableId) -> bool {
        let variable = &self.facts[id];
        let is_open = match variable.declared {
            Declared::Globally(Global::Missing) => true,
            Declared::Globally(Global::Object | Global::Primitive) => self.is_script,
            _ => false,
        };
        is_open
            && self.options.is_user_code
            && self.facts.direct_evals == 0
            && !variable.is_renamed
            && variable.name != "eval"
    }

    /// How often `RENAMED` is put before the name: once if Boa cannot take it, and once for a repeated parameter.
    fn prefix_count(&self, id: VariableId) -> usize {
        usize::from(self.facts[id].is_renamed) + usize::from(self.renamed_parameters.contains(&id))
    }

    pub(super) fn is_respelt(&self, id: VariableId) -> bool {
        self.prefix_count(id) > 0 || self.facts[id].home != Home::Scope || self.may_be_declared_later(id)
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
        if self.may_be_declared_later(id) {
            return format!("({}{})", if_declared_later(variable.name, "", ""), self.name_text(id));
        }
        variable.home.read_text(variable.name).unwrap_or_else(|| self.name_text(id))
    }

    /// A target that assigns the variable.
    pub(super) fn target_text(&self, id: VariableId) -> String {
        let variable = &self.facts[id];
        if self.may_be_declared_later(id) {
            let (read, store) = (self.read_text(id), self.store_text(id, VALUE));
            return format!("({{get $(){{return {read}}},set $({VALUE}){{{store}}}}}).$");
        }
        variable.home.target_text(variable.name).unwrap_or_else(|| self.name_text(id))
    }

    fn store_text(&self, id: VariableId, value: &str) -> String {
        let assignment = format!("={value}");
        format!("{}{}{assignment}", if_declared_later(self.facts[id].name, "", &assignment), self.name_text(id))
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

    pub(super) fn edit_read(&mut self, reference: &IdentifierReference<'a>) {
        let (id, span) = (VariableId::of(reference), reference.span);
        if self.may_be_declared_later(id) {
            self.wrap(span, format!("({}", if_declared_later(self.facts[id].name, "", "")), ")");
        } else if self.is_respelt(id) {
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
        if self.is_respelt(id) {
            self.replace(reference.span, self.target_text(id));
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
        if self.is_respelt(id) || (is_false_keyword(self.facts[id].name) && separator == ":") {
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
        if self.is_respelt(id) {
            self.name_after(id, value);
        }
    }

    /// The call that gives a renamed function or class its written name back, up to the function itself.
    pub(super) fn restore_name_text(&self, binding: Option<&BindingIdentifier<'a>>) -> Option<String> {
        let variable = &self.facts[VariableId::declared_by(binding?)];
        variable.is_renamed.then(|| format!("{HELPERS}.restoreName(\"{}\",", variable.name))
    }

    /// Edits `typeof name` or `delete name` for a global that may be declared later. Returns whether it has.
    pub(super) fn edit_later_unary(&mut self, unary: &UnaryExpression<'a>) -> bool {
        let Some(id) = variable_in(&unary.argument).filter(|&id| self.may_be_declared_later(id)) else { return false };
        let name = self.facts[id].name;
        let open = match unary.operator {
            UnaryOperator::Typeof => if_declared_later(name, "typeof ", ""),
            UnaryOperator::Delete => format!("\"{name}\"in {LATER}?false:"),
            _ => return false,
        };
        self.wrap(unary.span, format!("({open}"), ")");
        true
    }

    /// The same for `name++` and its relatives.
    pub(super) fn edit_later_update(&mut self, update: &UpdateExpression<'a>, id: VariableId) -> bool {
        if !self.may_be_declared_later(id) {
            return false;
        }
        let operator = update.operator.as_str();
        let (before, after) = if update.prefix { (operator, "") } else { ("", operator) };
        self.wrap(update.span, format!("({}", if_declared_later(self.facts[id].name, before, after)), ")");
        true
    }

    /// The same for `name = value` and `name += value`, which are spared the object that `target_text` makes.
    pub(super) fn edit_later_assignment(&mut self, assignment: &AssignmentExpression<'a>, id: VariableId) -> bool {
        use AssignmentOperator::{Addition, Assign, Division, Exponential, Remainder};
        let operator = assignment.operator;
        if !self.may_be_declared_later(id)
            || operator.is_logical()
            || matches!(operator, Division | Exponential | Remainder)
        {
            return false;
        }
        let (read, value) = (self.read_text(id), assignment.right.span());
        let computed = match operator {
            Assign => "(0,".to_owned(),
            Addition => format!("{APPEND}({read},"),
            _ => format!("{read}{}(", operator.as_str().trim_end_matches('=')),
        };
        let temporary = self.temporary();
        self.wrap(assignment.span, "(", format!("),{})", self.store_text(id, TEMPORARY)));
        self.edits.show_last_at(assignment.span.start);
        self.edits.replace(Span::new(assignment.span.start, value.start), format!("{temporary}={computed}"));
        true
    }
}

/// The start of a condition that uses the later declaration of `name` if there is one, between `before` and `after`.
fn if_declared_later(name: &str, before: &str, after: &str) -> String {
    format!("\"{name}\"in {LATER}?{before}{LATER}.{name}{after}:")
}
