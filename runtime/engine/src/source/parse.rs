//! Parsing with oxc, and syntax errors in V8's words.

use oxc_allocator::Allocator;
use oxc_ast::ast::Program;
use oxc_diagnostics::OxcDiagnostic;
use oxc_parser::{ParseOptions, Parser, ParserReturn};
use oxc_span::{SourceType, Span};

use super::masks::mask;
use super::{Source, is_identifier_part};

/// The parser recurses without a limit, so text that could nest this deep is refused unparsed.
const MAX_OPEN_BRACKETS: usize = 50_000;

/// Each mask costs one more parse of the whole text.
const MOST_MASKS: usize = 32;

pub(super) const UNEXPECTED_END: &str = "Unexpected end of input";
pub(super) const MISSING_PARENTHESIS: &str = "missing ) after argument list";
pub(super) const INVALID_TARGET: &str = "Invalid left-hand side in assignment";
const INVALID_TOKEN: &str = "Invalid or unexpected token";
const MISPLACED_AWAIT: &str = "await is only valid in async functions and the top level bodies of modules";

/// How oxc's messages start, and what V8 says instead.
const OXC_WORDING: &[(&str, &str)] = &[
    ("Invalid Character", INVALID_TOKEN),
    ("Invalid characters after number", INVALID_TOKEN),
    ("Invalid Number", INVALID_TOKEN),
    ("Unterminated string", INVALID_TOKEN),
    ("Unterminated multiline comment", INVALID_TOKEN),
    ("Unterminated regular expression", "Invalid regular expression: missing /"),
    ("Unexpected flag", "Invalid regular expression flags"),
    ("Cannot assign to this expression", INVALID_TARGET),
    ("`await` is only allowed", MISPLACED_AWAIT),
    ("`for await` loops are only allowed", "Unexpected reserved word"),
    ("A 'return' statement can only be used", "Illegal return statement"),
    ("Unexpected import.meta", "Cannot use 'import.meta' outside a module"),
    ("Unexpected new.target", "new.target expression is not allowed here"),
    ("Missing catch or finally", "Missing catch or finally after try"),
    ("Invalid assignment in object literal", "Invalid shorthand property initializer"),
    ("Expected function name", "Function statements require a function name"),
];

/// Parts of Boa's messages, and what V8 says instead.
const BOA_WORDING: &[(&str, &str)] = &[
    ("illegal break", "Illegal break statement"),
    ("illegal continue", "Illegal continue statement: no surrounding iteration statement"),
    ("with statement not allowed", "Strict mode code may not include a with statement"),
    ("implicit octal", "Octal literals are not allowed in strict mode."),
    ("cannot delete variables", "Delete of an unqualified identifier in strict mode."),
    ("invalid super", "'super' keyword unexpected here"),
];

/// What a text is parsed as.
#[derive(Clone, Copy)]
pub(crate) enum Goal<'a> {
    Script,
    Module,
    /// The body of a function with these parameters.
    FunctionBody(&'a [&'a str]),
    /// Exactly one function.
    FunctionText,
    Eval {
        strict: bool,
    },
    /// A function declaration that has been cut from a large scope, to be compiled when it is first used.
    Deferred {
        strict: bool,
    },
}

impl Goal<'_> {
    /// Whether the text is strict even without a directive.
    pub(crate) fn is_strict(self) -> bool {
        matches!(self, Self::Module | Self::Eval { strict: true } | Self::Deferred { strict: true })
    }
}

pub(crate) struct SyntaxProblem {
    pub(crate) message: String,
    /// In the original text.
    pub(crate) span: Span,
}

impl SyntaxProblem {
    pub(crate) fn new(message: &str, span: Span) -> Self {
        Self { message: message.to_owned(), span }
    }

    pub(crate) fn too_deep(offset: u32) -> Self {
        Self::new("Source is nested too deeply", Span::empty(offset))
    }

    fn from_oxc(diagnostic: &OxcDiagnostic, text: &str) -> Self {
        let label = diagnostic.labels.iter().find(|label| label.primary()).or(diagnostic.labels.first());
        let span = label.map_or(Span::empty(0), |label| Span::sized(label.offset(), label.len()));
        let message: &str = &diagnostic.message;
        if message.starts_with("Unterminated string")
            && text.get(span.start as usize..).is_some_and(|rest| rest.starts_with(['`', '}']))
        {
            return Self::new(UNEXPECTED_END, Span::empty(text.len() as u32));
        }
        if let Some((_, wording)) = OXC_WORDING.iter().find(|(start, _)| message.starts_with(start)) {
            return Self::new(wording, span);
        }
        if !["Expected `", "Expected a semicolon", "Unexpected token", "Unexpected end"]
            .iter()
            .any(|start| message.starts_with(start))
        {
            return Self { message: message.replace('`', "'"), span };
        }
        let token = token_at(text, span);
        let opener = diagnostic.labels.iter().map(|label| label.offset()).min().unwrap_or(0) as usize;
        let is_call = text.get(..opener).is_some_and(|before| before.ends_with(is_identifier_part));
        if ["Expected `,` or `)`", "Expected `)`"].iter().any(|start| message.starts_with(start)) && is_call {
            return Self::new(MISSING_PARENTHESIS, token);
        }
        Self { message: unexpected(token.source_text(text)), span: token }
    }

    /// Reads an error of Boa's parser, which ends in " at line L, col C".
    pub(crate) fn from_engine(message: &str, source: &Source, is_global: &dyn Fn(&str) -> bool) -> Self {
        let (message, place) = message.rsplit_once(" at line ").unwrap_or((message, ""));
        let place = place.split_once(", col ").and_then(|(line, column)| line.parse().ok().zip(column.parse().ok()));
        let offset = place.map_or(0, |(line, column)| source.to_original(source.generated_offset(line, column)));
        if message.contains("declar")
            && let Some(name) = crate::rewrite::find_redeclaration(source, is_global)
        {
            let message = format!("Identifier '{}' has already been declared", name.source_text(source.original()));
            return Self { message, span: name };
        }
        let lower = message.to_lowercase();
        let wording = BOA_WORDING.iter().find(|(part, _)| lower.contains(part));
        Self::new(wording.map_or(message, |(_, wording)| wording), token_at(source.original(), Span::empty(offset)))
    }
}

/// `span`, or the token after it if it is empty.
fn token_at(text: &str, span: Span) -> Span {
    if !span.is_empty() && text.get(span.start as usize..span.end as usize).is_some() {
        return span;
    }
    let rest = text.get(span.start as usize..).unwrap_or_default().trim_start();
    let length = match rest.chars().next() {
        None => 0,
        Some(quote @ ('"' | '\'')) => rest[1..].find(quote).map_or(1, |end| end + 2),
        Some(first) if is_identifier_part(first) => rest.len() - rest.trim_start_matches(is_identifier_part).len(),
        Some(first) => first.len_utf8(),
    };
    Span::sized((text.len() - rest.len()) as u32, length as u32)
}

fn unexpected(token: &str) -> String {
    match token.chars().next() {
        None => UNEXPECTED_END.to_owned(),
        Some('"' | '\'') => "Unexpected string".to_owned(),
        Some('`') => "Unexpected template string".to_owned(),
        Some('0'..='9') => "Unexpected number".to_owned(),
        Some(first) if is_identifier_part(first) && !oxc_syntax::keyword::is_reserved_keyword(token) => {
            format!("Unexpected identifier '{token}'")
        }
        Some(_) => format!("Unexpected token '{token}'"),
    }
}

fn check_brackets(text: &str) -> Result<(), SyntaxProblem> {
    if text.len() <= MAX_OPEN_BRACKETS {
        return Ok(());
    }
    let mut open = 0_usize;
    for (offset, byte) in text.bytes().enumerate() {
        match byte {
            b'(' | b'[' | b'{' if open == MAX_OPEN_BRACKETS => return Err(SyntaxProblem::too_deep(offset as u32)),
            b'(' | b'[' | b'{' => open += 1,
            b')' | b']' | b'}' => open = open.saturating_sub(1),
            _ => {}
        }
    }
    Ok(())
}

pub(super) fn run_parser<'a>(
    allocator: &'a Allocator,
    text: &'a str,
    source_type: SourceType,
) -> Result<ParserReturn<'a>, SyntaxProblem> {
    check_brackets(text)?;
    let options = ParseOptions { parse_regular_expression: true, ..ParseOptions::default() };
    let parsed = Parser::new(allocator, text, source_type).with_options(options).parse();
    match parsed.diagnostics.first() {
        Some(diagnostic) => Err(SyntaxProblem::from_oxc(diagnostic, text)),
        None => Ok(parsed),
    }
}

/// Parses again with masks if oxc refuses the text. If those do not help, the problem is the first one.
fn parse_masked<'a>(
    allocator: &'a Allocator,
    text: &'a str,
    source_type: SourceType,
) -> Result<Program<'a>, SyntaxProblem> {
    let first = match run_parser(allocator, text, source_type) {
        Ok(parsed) => return Ok(parsed.program),
        Err(problem) => problem,
    };
    let mut masked = mask(text, &first);
    for _ in 0..MOST_MASKS {
        let Some(text) = masked.map(|masked| allocator.alloc_str(&masked)) else { break };
        match run_parser(allocator, text, source_type) {
            Ok(parsed) => return Ok(parsed.program),
            Err(problem) => masked = mask(text, &problem),
        }
    }
    Err(first)
}

pub(crate) fn parse<'a>(allocator: &'a Allocator, text: &'a str, goal: Goal<'_>) -> Result<Program<'a>, SyntaxProblem> {
    let source_type = match goal {
        Goal::Module => return parse_masked(allocator, text, SourceType::mjs()),
        Goal::FunctionBody(_) => SourceType::cjs(),
        Goal::Script | Goal::FunctionText | Goal::Eval { .. } | Goal::Deferred { .. } => SourceType::script(),
    };
    let program = parse_masked(allocator, text, source_type)?;
    let Some(declaration) = program.body.iter().find(|statement| statement.is_module_declaration()) else {
        return Ok(program);
    };
    let keyword = token_at(text, Span::empty(oxc_span::GetSpan::span(declaration).start));
    Err(match keyword.source_text(text) {
        "import" => SyntaxProblem::new("Cannot use import statement outside a module", keyword),
        token => SyntaxProblem { message: unexpected(token), span: keyword },
    })
}

/// Whether a file of unstated type is an ES module: it has `import`, `export`, `import.meta` or a top-level `await`,
/// or declares one of CommonJS's own names.
pub fn has_module_syntax(source: &str) -> bool {
    let allocator = Allocator::default();
    match parse(&allocator, source, Goal::FunctionBody(&[])) {
        Ok(program) => crate::rewrite::lexical_names(&program.body)
            .iter()
            .any(|name| ["require", "module", "exports", "__filename", "__dirname"].contains(&name.text)),
        Err(problem) => {
            let is_module_only = problem.message.contains("outside a module") || problem.message.contains("'export'");
            is_module_only || is_module_text(source)
        }
    }
}

/// Whether `source` parses as an ES module.
pub fn is_module_text(source: &str) -> bool {
    parse(&Allocator::default(), source, Goal::Module).is_ok()
}
