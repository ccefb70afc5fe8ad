//! Edits to destructuring.

use oxc_ast::ast::*;
use oxc_span::{GetSpan, Span};

use super::variables::VariableId;
use super::{HELPERS, Rewriter, VALUE};

/// An array pattern that declares variables, or one that assigns.
struct Elements<'p, 'a> {
    span: Span,
    /// `None` for a hole.
    items: Vec<Option<Element<'p, 'a>>>,
    /// Whether a rest follows, and if so whether that is a variable.
    rest: Option<bool>,
}

struct Element<'p, 'a> {
    span: Span,
    variable: Option<VariableId>,
    default: Option<&'p Expression<'a>>,
    is_pattern: bool,
}

impl<'p, 'a> Elements<'p, 'a> {
    fn of_pattern(array: &'p ArrayPattern<'a>) -> Self {
        let element = |item: &'p BindingPattern<'a>| Element {
            span: item.span(),
            variable: item.get_binding_identifier().map(VariableId::declared_by),
            default: if let BindingPattern::AssignmentPattern(item) = item { Some(&item.right) } else { None },
            is_pattern: item.is_destructuring_pattern(),
        };
        let items = array.elements.iter().map(|item| item.as_ref().map(element)).collect();
        Self { span: array.span, items, rest: array.rest.as_ref().map(|rest| rest.argument.is_binding_identifier()) }
    }

    fn of_target(array: &'p ArrayAssignmentTarget<'a>) -> Self {
        let variable = |target: &AssignmentTarget<'a>| match target {
            AssignmentTarget::AssignmentTargetIdentifier(name) => Some(VariableId::of(name)),
            _ => None,
        };
        let element = |item: &'p AssignmentTargetMaybeDefault<'a>| {
            let (target, default) = match item {
                AssignmentTargetMaybeDefault::AssignmentTargetWithDefault(item) => (&item.binding, Some(&item.init)),
                other => (other.to_assignment_target(), None),
            };
            // A variable in parentheses gives its name to no function.
            let variable = variable(target).filter(|_| target.span().start == item.span().start);
            Element { span: item.span(), variable, default, is_pattern: target.is_assignment_target_pattern() }
        };
        let items = array.elements.iter().map(|item| item.as_ref().map(element)).collect();
        Self { span: array.span, items, rest: array.rest.as_ref().map(|rest| variable(&rest.target).is_some()) }
    }

    /// Whether its values can be taken in advance, because giving them to their targets runs no code and cannot fail.
    fn is_plain(&self) -> bool {
        let is_plain = |item: &Element<'_, '_>| item.variable.is_some() && item.default.is_none();
        self.items.iter().flatten().all(is_plain) && self.rest != Some(false)
    }
}

/// The offset of the first comma in text that has only punctuation, white space and comments before it.
fn next_comma(text: &str, mut offset: u32) -> u32 {
    loop {
        let rest = &text[offset as usize..];
        offset += match rest.as_bytes() {
            [] | [b',', ..] => return offset,
            [b'/', b'*', ..] => rest[2..].find("*/").map_or(rest.len(), |end| end + 4),
            [b'/' | b'<' | b'-', ..] => rest.find(['\n', '\r', '\u{2028}', '\u{2029}']).unwrap_or(rest.len()),
            _ => rest.chars().next().map_or(1, char::len_utf8),
        } as u32;
    }
}

/// Whether Boa's parser treats a key as computed, which it does with numbers too.
pub(super) fn is_computed(key: &PropertyKey<'_>, is_bracketed: bool) -> bool {
    is_bracketed || matches!(key, PropertyKey::NumericLiteral(_) | PropertyKey::BigIntLiteral(_))
}

impl<'a> Rewriter<'a> {
    /// Steps the iterator of `value` on behalf of a plain pattern.
    fn take_for(&mut self, elements: &Elements<'_, 'a>, value: &Expression<'a>) {
        let (count, is_array) = (elements.items.len(), matches!(value, Expression::ArrayExpression(_)));
        if self.options.is_user_code && elements.is_plain() && count > 0 && !is_array {
            let close = if elements.rest.is_some() { ")".to_owned() } else { format!(",{count})") };
            self.wrap(value.span(), format!("{HELPERS}.take("), close);
        }
    }

    /// Boa goes on stepping an iterator after its end. So each element that another follows gets a default, which looks
    /// whether the iterator has ended. A hole can have none, and becomes the variable `filler`.
    fn stop_at_end(&mut self, elements: &Elements<'_, 'a>, filler: impl Fn(&mut Self, u32) -> Option<String>) {
        if !self.options.is_user_code || (self.initialised == elements.span && elements.is_plain()) {
            return;
        }
        let followed = elements.items.len().saturating_sub(usize::from(elements.rest.is_none()));
        let mut comma = elements.span.start;
        for item in &elements.items[..followed] {
            comma = next_comma(self.text, item.as_ref().map_or(comma + 1, |item| item.span.end));
            match item {
                None => {
                    _ = filler(self, comma).map(|name| self.edits.insert(comma, format!("{name}={HELPERS}.ended()")))
                }
                Some(Element { default: Some(default), variable, .. }) => {
                    self.edits.wrap(default.span(), format!("({HELPERS}.ended(),"), ")");
                    variable.inspect(|&id| self.name_after(id, default));
                }
                // Without a default, it throws at the end.
                Some(Element { is_pattern: true, .. }) => {}
                Some(Element { span, .. }) => self.edits.wrap(*span, "", format!("={HELPERS}.ended()")),
            }
        }
    }

    pub(super) fn edit_array_pattern(&mut self, pattern: &ArrayPattern<'a>) {
        let elements = Elements::of_pattern(pattern);
        // Among a script's own `var`s, one more would show as a property of the global object.
        let is_global = self.is_script && self.function.index.is_none() && self.declares_var;
        self.stop_at_end(&elements, |rewriter, at| (!is_global).then(|| format!("$_k{}_{at}", rewriter.source_id)));
    }

    pub(super) fn edit_array_target(&mut self, pattern: &ArrayAssignmentTarget<'a>) {
        self.stop_at_end(&Elements::of_target(pattern), |rewriter, _| Some(rewriter.temporary().to_owned()));
    }

    /// Edits the value or default that a pattern of a declaration is given.
    pub(super) fn edit_binding(&mut self, pattern: &BindingPattern<'a>, value: &Expression<'a>) {
        match pattern {
            BindingPattern::ArrayPattern(array) => self.take_for(&Elements::of_pattern(array), value),
            BindingPattern::BindingIdentifier(name) => self.keep_name(VariableId::declared_by(name), value),
            _ => {}
        }
    }

    pub(super) fn edit_pattern_assignment(&mut self, assignment: &AssignmentExpression<'a>) {
        if let AssignmentTarget::ArrayAssignmentTarget(array) = &assignment.left {
            self.take_for(&Elements::of_target(array), &assignment.right);
        }
    }

    /// Under a computed key, Boa's parser accepts a nested pattern only with a default, and among an arrow's parameters
    /// a variable only without one.
    pub(super) fn edit_binding_property(&mut self, property: &BindingProperty<'a>) {
        if let Some(name) = property.value.get_binding_identifier().filter(|_| property.shorthand) {
            self.expand_shorthand(name.span, VariableId::declared_by(name), ":");
        }
        if !is_computed(&property.key, property.computed) {
            return;
        }
        match &property.value {
            BindingPattern::ObjectPattern(_) | BindingPattern::ArrayPattern(_) => {
                self.edits.wrap(property.value.span(), "", "=void 0");
            }
            // The value goes to a variable of its own, and a key that no object has then applies the default.
            BindingPattern::AssignmentPattern(default) if self.function.is_in_arrow_parameters => {
                let BindingPattern::BindingIdentifier(name) = &default.left else { return };
                let found = format!("$_p{}", property.span.start);
                self.edits.insert(default.span.start, format!("{found},$_p$:"));
                self.wrap(default.right.span(), format!("{found}!==void 0?{found}:"), "");
                self.name_after(VariableId::declared_by(name), &default.right);
            }
            _ => {}
        }
    }

    pub(super) fn edit_target_property(&mut self, property: &AssignmentTargetPropertyProperty<'a>) {
        if !is_computed(&property.name, property.computed) {
            return;
        }
        match &property.binding {
            // Under a computed key, Boa's parser accepts a default for a property but not for a variable.
            AssignmentTargetMaybeDefault::AssignmentTargetWithDefault(target) => {
                if let AssignmentTarget::AssignmentTargetIdentifier(variable) = &target.binding {
                    self.edits.wrap(variable.span, format!("({{set $({VALUE}){{"), format!("={VALUE}}}}}).$"));
                    self.name_after(VariableId::of(variable), &target.init);
                }
            }
            nested if nested.is_assignment_target_pattern() => self.edits.wrap(nested.span(), "", "=void 0"),
            _ => {}
        }
    }
}
