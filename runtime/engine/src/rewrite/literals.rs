//! Edits to object and array literals, which Boa builds one property or element at a time.

use oxc_ast::ast::*;
use oxc_span::{GetSpan, Span};

use super::{HELPERS, Rewriter};

const MOST_PROPERTIES: usize = 64;
/// Each spread nests the call before it, and Boa's parser needs a lot of stack for each level.
const MOST_SPREADS: usize = 16;

/// Whether `value` can become an argument: it names no function, and calls nothing that could disturb Boa's stack.
fn is_simple(value: &Expression<'_>) -> bool {
    match value {
        Expression::Identifier(_) | Expression::ThisExpression(_) => true,
        Expression::ParenthesizedExpression(inner) => is_simple(&inner.expression),
        Expression::StaticMemberExpression(member) => is_simple(&member.object),
        Expression::PrivateFieldExpression(member) => is_simple(&member.object),
        Expression::ComputedMemberExpression(member) => is_simple(&member.object) && is_simple(&member.expression),
        Expression::UnaryExpression(unary) => is_simple(&unary.argument),
        Expression::BinaryExpression(binary) => is_simple(&binary.left) && is_simple(&binary.right),
        Expression::LogicalExpression(logical) => is_simple(&logical.left) && is_simple(&logical.right),
        Expression::ConditionalExpression(choice) => {
            [&choice.test, &choice.consequent, &choice.alternate].into_iter().all(is_simple)
        }
        Expression::TemplateLiteral(template) => template.expressions.iter().all(is_simple),
        Expression::ArrayExpression(array) => {
            array.elements.iter().all(|item| item.as_expression().is_some_and(is_simple))
        }
        Expression::ObjectExpression(object) => object.properties.iter().all(|property| {
            property.as_property().is_some_and(|property| !property.computed && is_simple(&property.value))
        }),
        other => other.is_literal(),
    }
}

fn is_plain_name(name: &str) -> bool {
    name.starts_with(|first: char| !first.is_ascii_digit())
        && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_$-".contains(&byte))
        && name != "__proto__"
}

impl<'a> Rewriter<'a> {
    /// Turns `{ a, b: c }` into `object("a,b", a, c)` where it may run often. Returns whether it has.
    pub(super) fn edit_object(&mut self, object: &ObjectExpression<'a>) -> bool {
        let may_repeat = self.function.index.is_some() || self.open_loops > 0;
        let count = object.properties.len();
        if !may_repeat || self.open_withs > 0 || !(1..=MOST_PROPERTIES).contains(&count) {
            return false;
        }
        let (mut names, mut keys) = (Vec::with_capacity(count), Vec::new());
        for property in &object.properties {
            match property.as_property().and_then(|property| self.plain_key(property)) {
                Some((name, key)) if !names.contains(&name) => {
                    names.push(name);
                    keys.extend(key);
                }
                _ => return false,
            }
        }
        self.edits.replace(Span::sized(object.span.start, 1), format!("({HELPERS}.object(\"{}\",", names.join(",")));
        keys.into_iter().for_each(|key| self.edits.replace(key, ""));
        self.edits.replace(Span::sized(object.span.end - 1, 1), "))");
        true
    }

    /// Tells `crate::objects` about the prototype in `{ __proto__: value }`.
    pub(super) fn edit_prototype(&mut self, object: &ObjectExpression<'a>) {
        let mut properties = object.properties.iter().filter_map(ObjectPropertyKind::as_property);
        if properties.any(|property| !property.computed && property.key.is_specific_static_name("__proto__")) {
            self.wrap(object.span, format!("({HELPERS}.inherits("), "))");
        }
    }

    /// Tells `crate::objects` about an object that may refuse an assignment because it has only a getter.
    pub(super) fn edit_getters(&mut self, object: &ObjectExpression<'a>) {
        let mut properties = object.properties.iter().filter_map(ObjectPropertyKind::as_property);
        if self.options.is_user_code && properties.any(|property| property.kind == PropertyKind::Get) {
            self.wrap(object.span, format!("({HELPERS}.watched("), "))");
        }
    }

    /// Writes `[a, ...b, c]` as `extend(spread([a], b), [c])`. The helpers copy an array at once.
    pub(super) fn edit_array(&mut self, array: &ArrayExpression<'a>) {
        let spreads = array.elements.iter().filter(|element| element.is_spread()).count();
        if !(1..=MOST_SPREADS).contains(&spreads) || array.elements.iter().any(ArrayExpressionElement::is_elision) {
            return;
        }
        // `closer` ends the part that is being written, and `calls` opens all of them.
        let (mut calls, mut closer, mut written) = (String::new(), "]", array.span.start + 1);
        for element in &array.elements {
            if let ArrayExpressionElement::SpreadElement(spread) = element {
                self.edits.replace(Span::new(written, spread.argument.span().start), format!("{closer},"));
                calls.insert_str(0, &format!("{HELPERS}.spread("));
                closer = ")";
            } else if closer == ")" {
                self.edits.replace(Span::new(written, element.span().start), "),[");
                calls.insert_str(0, &format!("{HELPERS}.extend("));
                closer = "])";
            }
            written = element.span().end;
        }
        self.edits.replace(Span::new(written, array.span.end), closer);
        self.wrap(array.span, calls, "");
    }

    /// The name of a property with a simple value, and the text before that value, colon included.
    fn plain_key(&self, property: &ObjectProperty<'a>) -> Option<(&'a str, Option<Span>)> {
        let key = property.key.span();
        let name = self.text_of(key).trim_matches(['"', '\'']);
        let is_written_plainly = property.key.is_specific_static_name(name) && is_plain_name(name);
        if property.computed || !is_written_plainly || !is_simple(&property.value) {
            return None;
        }
        let has_colon = self.text[key.end as usize..].starts_with(':');
        (property.shorthand || has_colon).then(|| (name, has_colon.then(|| key.expand_right(1))))
    }
}
