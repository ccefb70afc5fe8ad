//! Other spellings for valid source that Boa's parser refuses.

use oxc_ast::ast::*;
use oxc_span::{GetSpan, Span};

use super::tables::Home;
use super::variables::VariableId;
use super::{HELPERS, Rewriter};
use crate::source::SOURCE_PHASE;

/// Whether Boa takes `name` for a keyword in places where JavaScript does not. In parentheses it is a name to both.
pub(super) fn is_false_keyword(name: &str) -> bool {
    matches!(name, "async" | "of" | "let" | "yield")
}

/// The name under which Boa is shown a label.
pub(super) fn label_name<'a>(label: &LabelIdentifier<'a>) -> &'a str {
    match label.name.as_str() {
        "async" => "$_async",
        "let" => "$_let",
        "of" => "$_of",
        "using" => "$_using",
        name => name,
    }
}

impl<'a> Rewriter<'a> {
    pub(super) fn parenthesize(&mut self, span: Span) {
        self.wrap(span, "(", ")");
    }

    pub(super) fn edit_label(&mut self, label: &LabelIdentifier<'a>) {
        if label_name(label) != label.name.as_str() {
            self.edits.replace(label.span, label_name(label).to_owned());
        }
    }

    /// Boa ends a `let` or a `const` at a line break even if a comma comes next, so the break is taken out.
    pub(super) fn edit_leading_commas(&mut self, declaration: &VariableDeclaration<'a>) {
        let first = declaration.declarations.first().and_then(|first| first.id.get_binding_identifier());
        let is_rewritten = first.is_some_and(|name| self.facts[VariableId::declared_by(name)].home != Home::Scope);
        if declaration.kind.is_var() || is_rewritten {
            return;
        }
        for pair in declaration.declarations.windows(2) {
            let gap = Span::new(pair[0].span.end, pair[1].span.start);
            if !self.text_of(gap).starts_with(',') {
                self.edits.replace(gap, ",");
            }
        }
    }

    /// Gives `async => …` its parentheses.
    pub(super) fn edit_lone_parameter(&mut self, parameters: &FormalParameters<'a>) {
        if let [only] = parameters.items.as_slice()
            && only.span == parameters.span
            && only.pattern.get_identifier_name().is_some_and(|name| is_false_keyword(&name))
        {
            self.parenthesize(only.span);
        }
    }

    /// Writes `import async from` as `import { default as async } from`.
    pub(super) fn edit_default_import(&mut self, import: &ImportDeclaration<'a>) {
        let Some([ImportDeclarationSpecifier::ImportDefaultSpecifier(default), others @ ..]) =
            import.specifiers.as_ref().map(|specifiers| specifiers.as_slice())
        else {
            return;
        };
        if !is_false_keyword(&default.local.name) {
            return;
        }
        // The other specifiers continue in a second declaration, whose own default is never used.
        let from = self.text_of(Span::new(import.source.span.start, import.span.end));
        let close =
            if others.is_empty() { "}".to_owned() } else { format!("}}from{from};import $_i{}", import.span.start) };
        self.edits.wrap(default.span, "{default as ", close);
    }

    /// Moves the `source` of `import source a from` into the specifier, where the loader finds it.
    pub(super) fn edit_source_import(&mut self, import: &ImportDeclaration<'a>) {
        if import.phase == Some(ImportPhase::Source)
            && let Some(binding) = import.specifiers.iter().flatten().next()
        {
            self.edits.replace(Span::new(import.span.start, binding.span().start), "import ");
            self.edits.insert(import.source.span.start + 1, SOURCE_PHASE);
        }
    }

    /// The same for `import.source(…)`.
    pub(super) fn edit_source_import_call(&mut self, import: &ImportExpression<'a>) {
        if import.phase == Some(ImportPhase::Source) {
            self.edits.replace(Span::new(import.span.start, import.source.span().start), "import(");
            // `import` itself has to convert the specifier, so that a failure is a rejection.
            let prefixed = format!("(($_s$)=>({{toString:()=>`{SOURCE_PHASE}${{$_s$}}`}}))(");
            self.edits.wrap(import.source.span(), prefixed, ")");
        }
    }

    /// Puts `null`, `true` and `false` in quotes where they name an import or an export.
    pub(super) fn edit_exported_name(&mut self, name: &ModuleExportName<'a>) {
        if name.is_identifier() && matches!(name.name().as_str(), "null" | "true" | "false") {
            self.edits.wrap(name.span(), "\"", "\"");
        }
    }

    /// Ends a field named `async`, which Boa would join to the member on the next line.
    pub(super) fn edit_field_name(&mut self, field: &PropertyDefinition<'a>) {
        if field.value.is_none() && field.key.is_specific_id("async") {
            self.edits.insert(field.key.span().end, ";");
        }
    }

    /// Removes the parentheses from `[(a)] = …`. The syntax tree has no node for them.
    pub(super) fn unwrap_pattern_target(&mut self, target: Span) {
        let (before, after) = (&self.text[..target.start as usize], &self.text[target.end as usize..]);
        let opened = before.trim_end_matches(|character: char| character == '(' || character.is_whitespace()).len();
        let count = before[opened..].matches('(').count();
        let closing = after.trim_start_matches(|character: char| character == ')' || character.is_whitespace());
        let closers = after[..after.len() - closing.len()].match_indices(')').take(count);
        if let Some((last, _)) = closers.clone().last().filter(|_| closers.count() == count) {
            self.edits.replace(Span::new(opened as u32, target.start), "");
            self.edits.replace(Span::sized(target.end, last as u32 + 1), "");
        }
    }

    /// Whether `member` is the mask of a call that is assigned to, as in `f() = 1`. See `source::masks`.
    pub(super) fn is_call_as_target(&self, member: &MemberExpression<'a>) -> bool {
        self.text_of(member.span()).ends_with(')')
    }

    /// Makes such an assignment throw once the call has returned. In strict code it is left for Boa to refuse.
    pub(super) fn edit_call_as_target(&mut self, member: &MemberExpression<'a>) {
        if self.is_call_as_target(member) && !self.function.is_strict {
            self.wrap(member.span(), format!("{HELPERS}.unassignable("), ").$");
        }
    }
}
