//! Edits that keep the keys which an object pattern names out of its rest.

use oxc_ast::ast::*;
use oxc_span::{GetSpan, Span};

use super::contents::Contents;
use super::patterns::is_computed;
use super::tables::Home;
use super::variables::VariableId;
use super::{HELPERS, Rewriter, VALUE};

fn is_nested(target: &AssignmentTargetMaybeDefault<'_>) -> bool {
    match target {
        AssignmentTargetMaybeDefault::AssignmentTargetWithDefault(it) => it.binding.is_assignment_target_pattern(),
        other => other.is_assignment_target_pattern(),
    }
}

impl<'a> Rewriter<'a> {
    pub(super) fn edit_pattern_rest(&mut self, pattern: &ObjectPattern<'a>) {
        for property in pattern.properties.iter().filter(|_| pattern.rest.is_some()) {
            if property.value.is_destructuring_pattern() {
                self.name_again(&property.key, property.span, &format!("$_k{}", property.span.start));
            }
        }
    }

    pub(super) fn edit_target_rest(&mut self, pattern: &ObjectAssignmentTarget<'a>) {
        let Some(rest) = &pattern.rest else { return };
        let mut computed = Vec::new();
        for property in &pattern.properties {
            let AssignmentTargetProperty::AssignmentTargetPropertyProperty(property) = property else { continue };
            if is_nested(&property.binding) {
                let unused = self.temporary();
                self.name_again(&property.name, property.span, unused);
            }
            computed.extend(is_computed(&property.name, property.computed).then_some(&property.name));
        }
        if !computed.is_empty() && self.can_store_by_setter(&rest.target) {
            self.remove_before_storing(&computed, rest.target.span());
        }
    }

    /// In `{ key: { nested }, ...rest }` Boa leaves the key in the rest, so it is taken once more into `variable`.
    fn name_again(&mut self, key: &PropertyKey<'a>, property: Span, variable: &str) {
        let span = key.span();
        if span.start == property.start {
            return self.edits.insert(span.start, format!("{}:{variable},", self.text_of(span)));
        }
        let (keep, kept) = holding(span.start);
        self.edits.wrap(span, keep, format!(")))]:{variable},[{kept}"));
    }

    /// Whether Boa is shown `target` as a property, in words that can be moved into an arrow function.
    fn can_store_by_setter(&self, target: &AssignmentTarget<'a>) -> bool {
        match target {
            AssignmentTarget::AssignmentTargetIdentifier(variable) => {
                let id = VariableId::of(variable);
                self.may_be_declared_later(id) || self.facts[id].home != Home::Scope
            }
            other => {
                let contents = Contents::of_target(other);
                !contents.awaits && !contents.yields
            }
        }
    }

    /// In `{ [key]: value, ...object.rest }` Boa does the same, so a setter takes the keys out.
    fn remove_before_storing(&mut self, keys: &[&PropertyKey<'a>], target: Span) {
        let mut removals = String::new();
        for key in keys {
            let text = if is_computed(key, false) {
                self.text_of(key.span()).to_owned()
            } else {
                let (keep, kept) = holding(key.span().end);
                self.edits.wrap(key.span(), keep, ")))");
                kept
            };
            removals += &format!("{HELPERS}.remove({VALUE},{text},false);");
        }
        self.function.this.depth = self.function.this.depth.max(Some(2));
        let setter = format!("(($_f$)=>({{set $({VALUE}){{{removals}$_f$({VALUE})}}}}))");
        self.edits.wrap(target, format!("{setter}(({VALUE})=>"), format!("={VALUE}).$"));
    }
}

/// The start of a call that puts a key aside under `offset`, with three brackets left open, and the call that gets it back.
fn holding(offset: u32) -> (String, String) {
    (format!("{HELPERS}.keep(-{offset},{HELPERS}.key(("), format!("{HELPERS}.kept(-{offset})"))
}
