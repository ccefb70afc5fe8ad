//! Rewriting imports and exports into calls of `__link`.
//!
//! Nothing moves. A statement that has to run early is wrapped where it stands in a function declaration, which the
//! language hoists, and that is called from the top.

use std::collections::{HashMap, HashSet};

use oxc_allocator::Vec as ArenaVec;
use oxc_ast::ast::{
    Argument, BindingIdentifier, CallExpression, Declaration, ExportDefaultDeclaration, ExportDefaultDeclarationKind,
    Expression, IdentifierReference, ImportDeclaration, ImportDeclarationSpecifier, ImportExpression, ImportMeta,
    ModuleExportName, ObjectProperty, Program, Statement, StringLiteral, TaggedTemplateExpression,
};
use oxc_ast_visit::{Visit, walk};
use oxc_semantic::{Scoping, SymbolId};
use oxc_span::{GetSpan, Span};

use super::Dialect;
use super::edits::Edits;
use super::hoist::{self, Mockers, Runner};

pub(super) struct Linked<'a> {
    pub edits: Edits<'a>,
    pub is_module: bool,
    /// Whether it is CommonJS that needed only wrapping.
    pub is_plain: bool,
}

struct Export {
    name: String,
    value: String,
    /// Whether the value stays the same once the module has run.
    is_fixed: bool,
}

/// The code at the top of the function, in the order in which it runs.
#[derive(Default)]
struct Opening {
    runner_imports: String,
    constants: String,
    mocks: String,
    imports: String,
}

struct Linker<'a, 's> {
    dialect: &'s Dialect,
    scoping: &'s Scoping,
    mockers: Mockers<'s>,
    edits: Edits<'a>,
    is_module: bool,
    /// What to write in place of each imported name.
    spellings: HashMap<SymbolId, String>,
    exports: Vec<Export>,
    opening: Opening,
    /// Functions that follow the last line.
    appendix: String,
    /// The variables that the hoisted calls of `jest` name.
    named_by_mocks: HashSet<SymbolId>,
    is_in_mock: bool,
    names_made: u32,
}

fn quoted(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}

/// `object.name`, which names the function in a stack as `object["name"]` would not.
fn member(object: &str, name: &ModuleExportName<'_>) -> String {
    match name {
        ModuleExportName::StringLiteral(name) => format!("{object}[{}]", quoted(&name.value)),
        _ => format!("{object}.{}", name.name()),
    }
}

pub(super) fn link<'a>(program: &Program<'a>, scoping: &Scoping, dialect: &Dialect) -> Linked<'a> {
    let mut linker = Linker {
        dialect,
        scoping,
        mockers: Mockers::of(program, scoping),
        edits: Edits::new(program.source_text),
        is_module: program.source_type.is_module(),
        spellings: HashMap::new(),
        exports: Vec::new(),
        opening: Opening::default(),
        appendix: String::new(),
        named_by_mocks: HashSet::new(),
        is_in_mock: false,
        names_made: 0,
    };
    program.body.iter().for_each(|statement| linker.link_statement(statement));
    program.body.iter().for_each(|statement| linker.visit_top(statement));
    program.body.iter().for_each(|statement| linker.hoist_constant(statement));
    linker.finish(program)
}

impl<'a> Linker<'a, '_> {
    fn new_name(&mut self, kind: &str) -> String {
        self.names_made += 1;
        format!("__{kind}{}", self.names_made)
    }

    fn is_async(&self) -> bool {
        self.dialect.is_async && self.is_module
    }

    /// `keyword` and a space, where the module is an async function.
    fn if_async(&self, keyword: &'static str) -> &'static str {
        if self.is_async() { keyword } else { "" }
    }

    fn symbol_of(&self, name: &IdentifierReference<'_>) -> Option<SymbolId> {
        self.scoping.get_reference(name.reference_id()).symbol_id()
    }

    fn spelling_of(&self, name: &IdentifierReference<'_>) -> Option<String> {
        self.spellings.get(&self.symbol_of(name)?).cloned()
    }

    /// Replaces a statement by the loading of `source` into the variable `module`, and then `uses`.
    fn load(&mut self, statement: Span, source: &StringLiteral<'_>, module: &str, uses: &str, is_runner: bool) {
        let (wait, load) = (self.if_async("await "), format!("__link.load({})", quoted(&source.value)));
        if self.dialect.is_tsc && !is_runner {
            return self.edits.replace(statement, format!("var {module} = {wait}{load};{uses}"));
        }
        self.edits.replace(statement, format!("function {module}_load() {{ return {load}; }}"));
        let part = if is_runner { &mut self.opening.runner_imports } else { &mut self.opening.imports };
        *part += &format!("var {module} = {wait}{module}_load();{uses}");
    }

    fn link_import(&mut self, import: &ImportDeclaration<'a>) {
        let module = self.new_name("module");
        let mut uses = String::new();
        for specifier in import.specifiers.iter().flatten() {
            let spelling = match specifier {
                ImportDeclarationSpecifier::ImportNamespaceSpecifier(all) => {
                    uses += &format!("var {} = __link.namespace({module});", all.local.name);
                    continue;
                }
                ImportDeclarationSpecifier::ImportSpecifier(named) if named.imported.name() != "default" => {
                    member(&module, &named.imported)
                }
                _ => {
                    uses += &format!("var {module}_ = __link.withDefault({module});");
                    format!("{module}_.default")
                }
            };
            self.spellings.insert(specifier.local().symbol_id(), spelling);
        }
        self.load(import.span, &import.source, &module, &uses, hoist::imports_runner(import));
    }

    fn export(&mut self, name: &str, value: String, is_fixed: bool) {
        self.exports.push(Export { name: name.to_owned(), value, is_fixed });
    }

    fn export_binding(&mut self, name: &str, binding: &BindingIdentifier<'_>) {
        self.export(name, binding.name.to_string(), !self.scoping.symbol_is_mutated(binding.symbol_id()));
    }

    fn link_declaration(&mut self, declaration: &Declaration<'a>) {
        let Declaration::VariableDeclaration(variables) = declaration else {
            return declaration.id().into_iter().for_each(|id| self.export_binding(&id.name, id));
        };
        for id in variables.declarations.iter().flat_map(|declarator| declarator.id.get_binding_identifiers()) {
            self.export_binding(&id.name, id);
            if self.dialect.is_tsc && variables.kind.is_const() {
                self.spellings.insert(id.symbol_id(), format!("__link.exports.{}", id.name));
            }
        }
    }

    fn link_default(&mut self, export: &ExportDefaultDeclaration<'a>) {
        let keywords = Span::new(export.span.start, export.declaration.span().start);
        let id = match &export.declaration {
            ExportDefaultDeclarationKind::FunctionDeclaration(function) => function.id.as_ref(),
            ExportDefaultDeclarationKind::ClassDeclaration(class) => class.id.as_ref(),
            _ => None,
        };
        if let Some(id) = id {
            self.edits.replace(keywords, "");
            return self.export_binding("default", id);
        }
        self.edits.replace(keywords, "var _default_ = ");
        self.edits.insert(export.span.end, ";");
        self.export("default", "_default_".to_owned(), true);
    }

    fn link_statement(&mut self, statement: &Statement<'a>) {
        match statement {
            Statement::ImportDeclaration(import) => self.link_import(import),
            Statement::ExportDeclaration(export) => {
                self.edits.replace(Span::new(export.span.start, export.declaration.span().start), "");
                self.link_declaration(&export.declaration);
            }
            Statement::ExportDefaultDeclaration(export) => self.link_default(export),
            Statement::ExportFromDeclaration(export) => {
                let module = self.new_name("module");
                for specifier in &export.specifiers {
                    let is_default = specifier.local.name() == "default";
                    let holder = if is_default { format!("__link.withDefault({module})") } else { module.clone() };
                    self.export(&specifier.exported.name(), member(&holder, &specifier.local), false);
                }
                self.load(export.span, &export.source, &module, "", false);
            }
            Statement::ExportAllDeclaration(export) => {
                let module = self.new_name("module");
                let uses = match &export.exported {
                    Some(name) => {
                        self.export(&name.name(), format!("__link.namespace({module})"), true);
                        String::new()
                    }
                    None => format!("__link.exportAll({module});"),
                };
                self.load(export.span, &export.source, &module, &uses, false);
            }
            _ => {}
        }
    }

    /// Walks a statement at the top level, once all the imported names are known.
    fn visit_top(&mut self, statement: &Statement<'a>) {
        if let Statement::ExportNamedDeclaration(export) = statement {
            self.edits.replace(export.span, "");
            for specifier in &export.specifiers {
                let ModuleExportName::IdentifierReference(local) = &specifier.local else { continue };
                let is_mutated = self.symbol_of(local).is_none_or(|symbol| self.scoping.symbol_is_mutated(symbol));
                let spelling = self.spelling_of(local);
                let is_fixed = !is_mutated && spelling.is_none();
                self.export(&specifier.exported.name(), spelling.unwrap_or_else(|| local.name.to_string()), is_fixed);
            }
        } else if self.hoister_of(statement).is_some() {
            let call = self.hoist(statement, self.is_async());
            self.opening.mocks += &call;
        } else {
            self.visit_statement(statement);
        }
    }

    fn hoister_of(&self, statement: &Statement<'_>) -> Option<Runner> {
        match statement {
            Statement::ExpressionStatement(call) => self.mockers.hoister_of(&call.expression),
            other => self.mockers.hoister_of(hoist::declared(other)?.1).filter(|runner| *runner == Runner::Vitest),
        }
    }

    /// Wraps a statement in a function, and returns the call of that.
    fn wrap(&mut self, statement: &Statement<'a>, is_async: bool) -> String {
        let (name, span) = (self.new_name("hoisted"), statement.span());
        let (keyword, wait) = if is_async { ("async ", "await ") } else { ("", "") };
        let head = format!("{keyword}function {name}() {{ ");
        if let Some((declarator, _)) = hoist::declared(statement) {
            let ids = declarator.id.get_binding_identifiers();
            self.edits.replace(Span::new(span.start, declarator.span.start), head + "(");
            let variables: String = ids.iter().map(|id| format!(" var {};", id.name)).collect();
            self.edits.replace(Span::new(declarator.span.end, span.end), format!("); }}{variables}"));
        } else {
            self.edits.insert(span.start, head);
            self.edits.insert(span.end, " }");
        }
        format!("{wait}{name}();")
    }

    fn hoist(&mut self, statement: &Statement<'a>, is_async: bool) -> String {
        let is_jest = self.hoister_of(statement) == Some(Runner::Jest);
        let was_in_mock = std::mem::replace(&mut self.is_in_mock, is_jest);
        self.visit_statement(statement);
        self.is_in_mock = was_in_mock;
        self.wrap(statement, is_async)
    }

    fn hoist_constant(&mut self, statement: &Statement<'a>) {
        if let Some((declarator, value)) = hoist::declared(statement)
            && let Some(id) = declarator.id.get_binding_identifier()
            && self.named_by_mocks.contains(&id.symbol_id())
            && !self.scoping.symbol_is_mutated(id.symbol_id())
            && hoist::is_constant(value)
        {
            let call = self.wrap(statement, false);
            self.opening.constants += &call;
        }
    }

    /// vitest lifts a call out of any block, so this is the one case in which text has to move.
    fn hoist_to_top(&mut self, statement: &Statement<'a>) {
        self.visit_statement(statement);
        let name = self.new_name("hoisted");
        let (keyword, wait) = (self.if_async("async "), self.if_async("await "));
        self.appendix += &format!("{keyword}function {name}() {{ {} }}", self.edits.render(statement.span()));
        self.opening.mocks += &format!("{wait}{name}();");
        self.edits.insert(statement.span().start, "if (false) ");
    }

    /// An imported function is called without a `this`. Returns whether `callee` was one.
    fn unbind(&mut self, callee: &Expression<'a>) -> bool {
        let spelling = callee.get_identifier_reference().and_then(|name| Some((name.span, self.spelling_of(name)?)));
        spelling.map(|(span, spelling)| self.edits.replace(span, format!("(0, {spelling})"))).is_some()
    }

    fn finish(mut self, program: &Program<'a>) -> Linked<'a> {
        let is_plain = self.edits.is_empty() && !self.is_module;
        let Opening { runner_imports, constants, mocks, imports } = &self.opening;
        let mut opening = format!("{runner_imports}{constants}{mocks}{imports}");
        let mut closing = format!("\n;{}", self.appendix);
        if self.is_module {
            let getters =
                self.exports.iter().map(|export| format!("[{}, () => {}],", quoted(&export.name), export.value));
            opening = format!("__link.declare([{}]);{opening}", getters.collect::<String>());
            let fixed = self.exports.iter().filter(|export| export.is_fixed).map(|export| quoted(&export.name) + ",");
            closing += &format!("__link.fix([{}]);", fixed.collect::<String>());
        }
        let end = program.source_text.len() as u32;
        self.edits.prepend(program.body.first().map_or(end, |first| first.span().start), opening);
        if let Some(hashbang) = &program.hashbang {
            self.edits.replace(Span::sized(hashbang.span.start, 2), "//");
        }
        let (parameters, keyword) = (self.dialect.parameters.join(", "), self.if_async("async "));
        let directive = if self.is_module { "'use strict';" } else { "" };
        self.edits.prepend(0, format!("return ({parameters}) => {keyword}function (__link) {{{directive}"));
        self.edits.insert(end, closing + "}");
        Linked { edits: self.edits, is_module: self.is_module, is_plain }
    }
}

impl<'a> Visit<'a> for Linker<'a, '_> {
    /// The statements of a block. jest hoists a call to the top of its own block.
    fn visit_statements(&mut self, statements: &ArenaVec<'a, Statement<'a>>) {
        let mut calls = String::new();
        for statement in statements {
            match self.hoister_of(statement) {
                Some(Runner::Jest) => calls += &self.hoist(statement, false),
                Some(Runner::Vitest) if hoist::declared(statement).is_none() => self.hoist_to_top(statement),
                _ => self.visit_statement(statement),
            }
        }
        if !calls.is_empty() {
            self.edits.prepend(statements[0].span().start, calls);
        }
    }

    fn visit_identifier_reference(&mut self, name: &IdentifierReference<'a>) {
        if self.is_in_mock {
            self.named_by_mocks.extend(self.symbol_of(name));
        }
        if let Some(spelling) = self.spelling_of(name) {
            self.edits.replace(name.span, spelling);
        }
    }

    fn visit_object_property(&mut self, property: &ObjectProperty<'a>) {
        if let Expression::Identifier(name) = &property.value
            && property.shorthand
            && self.spelling_of(name).is_some()
        {
            self.edits.insert(name.span.start, format!("{}: ", name.name));
        }
        walk::walk_object_property(self, property);
    }

    fn visit_call_expression(&mut self, call: &CallExpression<'a>) {
        if !self.unbind(&call.callee) {
            self.visit_expression(&call.callee);
        }
        let names_module =
            matches!(self.mockers.method_of(call), Some((Runner::Vitest, "mock" | "unmock" | "doMock" | "doUnmock")));
        for (index, argument) in call.arguments.iter().enumerate() {
            match argument {
                // `vi.mock(import('./a'))` only names the module, for the sake of its types.
                Argument::ImportExpression(import) if names_module && index == 0 => {
                    self.edits.replace(Span::sized(import.span.start, "import".len() as u32), "");
                    self.visit_expression(&import.source);
                }
                other => self.visit_argument(other),
            }
        }
    }

    fn visit_tagged_template_expression(&mut self, tagged: &TaggedTemplateExpression<'a>) {
        if !self.unbind(&tagged.tag) {
            self.visit_expression(&tagged.tag);
        }
        self.visit_template_literal(&tagged.quasi);
    }

    fn visit_import_expression(&mut self, import: &ImportExpression<'a>) {
        self.edits.insert(import.span.start, "__link.");
        walk::walk_import_expression(self, import);
    }

    fn visit_import_meta(&mut self, meta: &ImportMeta) {
        self.edits.replace(meta.span, "__link.meta");
    }
}
