//! Reading source maps, version 3.

use std::rc::Rc;

use oxc_allocator::Allocator;
use oxc_parser::{ParseOptions, Parser};
use oxc_span::SourceType;
use serde_json::Value;

/// What a place in generated code came from. Lines and columns count from 0.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Mapping {
    /// The line and column at which this stretch of generated code starts.
    pub generated: (u32, u32),
    /// The same in the original.
    pub original: (u32, u32),
    /// The original file as the map names it, after any `sourceRoot`. Code that came from nowhere has none.
    pub source: Option<Rc<str>>,
    /// That file's text, if the map holds it.
    pub content: Option<Rc<str>>,
    /// The identifier that stood there.
    pub name: Option<Rc<str>>,
}

/// A map's entries, in the order of the generated code.
#[derive(Debug, Default)]
pub struct SourceMap(Vec<Mapping>);

impl SourceMap {
    /// Reads a map, or an index of maps. `None` if it is malformed.
    pub fn parse(json: &Value) -> Option<Self> {
        let mut map = Self::default();
        match json["sections"].as_array() {
            None => map.add(json, (0, 0))?,
            Some(sections) => {
                for section in sections {
                    let offset = |name: &str| u32::try_from(section["offset"][name].as_u64()?).ok();
                    map.add(&section["map"], (offset("line")?, offset("column")?))?;
                }
            }
        }
        map.0.sort_by_key(|mapping| mapping.generated);
        Some(map)
    }

    fn add(&mut self, json: &Value, (first_line, first_column): (u32, u32)) -> Option<()> {
        // Node does not look at the version.
        let mut fields = json.as_object()?.clone();
        fields.insert("version".into(), 3.into());
        let text = Value::Object(fields).to_string();
        let map = oxc_sourcemap::SourceMap::from_json_string(&text).ok()?;
        let root = map.get_source_root().unwrap_or_default();
        let sources: Vec<Rc<str>> = map.get_sources().map(|source| format!("{root}{source}").into()).collect();
        let contents: Vec<_> = map.get_source_contents().map(|content| content.map(Rc::from)).collect();
        let names: Vec<Rc<str>> = map.get_names().map(Rc::from).collect();
        self.0.extend(map.get_tokens().map(|token| {
            let indent = if token.get_dst_line() == 0 { first_column } else { 0 };
            let source = token.get_source_id().map(|id| id as usize);
            Mapping {
                generated: (
                    token.get_dst_line().saturating_add(first_line),
                    token.get_dst_col().saturating_add(indent),
                ),
                original: (token.get_src_line(), token.get_src_col()),
                source: source.and_then(|id| sources.get(id).cloned()),
                content: source.and_then(|id| contents.get(id).cloned().flatten()),
                name: token.get_name_id().and_then(|id| names.get(id as usize).cloned()),
            }
        }));
        Some(())
    }

    /// The original file of each entry that has one.
    pub fn sources(&self) -> impl Iterator<Item = &Rc<str>> {
        self.0.iter().filter_map(|mapping| mapping.source.as_ref())
    }

    /// The last entry that starts at or before a place in the generated code.
    pub fn find(&self, line: u32, column: u32) -> Option<&Mapping> {
        self.0[..self.0.partition_point(|mapping| mapping.generated <= (line, column))].last()
    }
}

/// The URL in the last `sourceMappingURL` comment of some generated code.
pub fn map_reference(code: &str) -> Option<&str> {
    const MARKER: &str = " sourceMappingURL=";
    if !code.contains(MARKER) {
        return None;
    }
    // Only a parser tells a comment from the text of one in a string or a template.
    let allocator = Allocator::default();
    let options = ParseOptions { allow_return_outside_function: true, ..ParseOptions::default() };
    let parsed = Parser::new(&allocator, code, SourceType::unambiguous()).with_options(options).parse();
    parsed.program.comments.iter().rev().find_map(|comment| {
        let url = comment.content_span().source_text(code).strip_prefix(['#', '@'])?.strip_prefix(MARKER)?;
        url.split_whitespace().next().filter(|url| !url.contains(['"', '\'']))
    })
}
