//! The source maps of loaded modules, for stacks and for the tools. A map is read when it is first needed.

use std::cell::{Cell, OnceCell, RefCell};
use std::rc::Rc;

use boa_engine::{Context, JsObject, JsResult, JsValue};
use minode_engine::MappedPosition;
use minode_transpile::SourceMap;
use rustc_hash::FxHashMap;
use serde_json::Value;
use url::Url;

use super::{paths, source};
use crate::host;

/// What the program has asked for, as in `module.setSourceMapsSupport`.
#[derive(Clone, Copy, Debug, Default)]
pub struct Support {
    /// Whether stacks are mapped.
    pub is_enabled: bool,
    /// Whether packages' maps count.
    pub covers_packages: bool,
}

struct Noted {
    /// What the map's own names are relative to.
    base: Url,
    reference: Url,
    /// Whether the program may see it. One that was noted only for a tool changes nothing that the program does.
    is_public: bool,
    /// Those of the generated code, if the program may see them.
    line_lengths: Vec<usize>,
    read: OnceCell<Option<(Value, SourceMap)>>,
    /// The `SourceMap` that the program has been given.
    shown: OnceCell<JsValue>,
}

#[derive(Default)]
struct Maps {
    support: Cell<Support>,
    by_name: RefCell<FxHashMap<String, Rc<Noted>>>,
}

/// What is switched on.
pub fn support() -> Support {
    host().state::<Maps>().support.get()
}

/// Switches maps on or off, for modules that are loaded from now on.
pub fn set_support(support: Support) {
    host().state::<Maps>().support.set(support);
    let mapper = |file: &str, line, column| noted(file).filter(|noted| noted.is_public)?.locate(line, column);
    minode_engine::set_stack_mapper(support.is_enabled.then_some(mapper));
}

fn url_of(name: &str) -> Url {
    Url::parse(name).unwrap_or_else(|_| paths::to_url(name))
}

/// Remembers where the map of a module is, if it names one that anything could ask for.
pub(super) fn note(name: &str, code: &str) {
    let (host, support) = (host(), support());
    let is_package = name.contains("/node_modules/");
    let is_public = support.is_enabled && (support.covers_packages || !is_package);
    if !is_public && (is_package || !(host.event_loop().tracer().is_on() || crate::examination::examiner().is_some())) {
        return;
    }
    let own = url_of(name);
    let Some(reference) = minode_transpile::map_reference(code).and_then(|reference| own.join(reference).ok()) else {
        return;
    };
    let base = if reference.scheme() == "data" { own.clone() } else { reference.clone() };
    let line_lengths = code.split('\n').filter(|_| is_public).map(|line| line.encode_utf16().count()).collect();
    let noted = Noted { base, reference, is_public, line_lengths, read: OnceCell::new(), shown: OnceCell::new() };
    host.state::<Maps>().by_name.borrow_mut().insert(own.into(), Rc::new(noted));
    crate::examination::note_source_map(name);
}

fn noted(name: &str) -> Option<Rc<Noted>> {
    let maps = host().state::<Maps>();
    let by_name = maps.by_name.borrow();
    if by_name.is_empty() { None } else { by_name.get(url_of(name).as_str()).cloned() }
}

impl Noted {
    /// A map that is missing or malformed counts as none, as on Node.
    fn map(&self) -> Option<&(Value, SourceMap)> {
        let read = || {
            let text = source::decode(source::bytes_at(&self.reference).ok()?)?;
            let json = serde_json::from_str(&text).ok()?;
            SourceMap::parse(&json).map(|map| (json, map))
        };
        self.read.get_or_init(read).as_ref()
    }

    fn source_url(&self, source: &str) -> Url {
        self.base.join(source).unwrap_or_else(|_| url_of(source))
    }

    fn locate(&self, line: u32, column: u32) -> Option<MappedPosition> {
        let mapping = self.map()?.1.find(line.checked_sub(1)?, column.checked_sub(1)?)?;
        let (url, (line, column)) = (self.source_url(mapping.source.as_ref()?), mapping.original);
        let text = mapping.content.clone().or_else(|| source::decode(source::bytes_at(&url).ok()?).map(Rc::from));
        Some(MappedPosition {
            file: file_name(url),
            line: line + 1,
            column: column + 1,
            source_line: text.and_then(|text| text.lines().nth(line as usize).map(str::to_owned)),
        })
    }
}

fn file_name(url: Url) -> Rc<str> {
    paths::from_url(&url).unwrap_or_else(|| url.into()).into()
}

/// A map that has been read, and so can be asked without allocating.
pub(crate) struct Originals {
    noted: Rc<Noted>,
    /// The file for each name in the map.
    files: FxHashMap<Rc<str>, Rc<str>>,
}

impl Originals {
    pub(crate) fn of(name: &str) -> Option<Self> {
        let (noted, mut files) = (noted(name)?, FxHashMap::default());
        for source in noted.map()?.1.sources() {
            files.entry(source.clone()).or_insert_with(|| file_name(noted.source_url(source)));
        }
        Some(Self { noted, files })
    }

    /// The file, line and column that a place came from. All count from 1.
    pub(crate) fn find(&self, line: u32, column: u32) -> Option<(&str, u32, u32)> {
        let mapping = self.noted.map()?.1.find(line.checked_sub(1)?, column.checked_sub(1)?)?;
        Some((self.files.get(mapping.source.as_ref()?)?, mapping.original.0 + 1, mapping.original.1 + 1))
    }
}

/// Where a place in generated code came from, whether or not the program has asked for maps. Both count from 1.
pub(crate) fn locate(file: &str, line: u32, column: u32) -> Option<MappedPosition> {
    noted(file)?.locate(line, column)
}

/// A stack as the tools show it: with the original places of those frames that the program's own stacks do not map.
pub fn map_stack(stack: &str) -> String {
    let map_frame = |frame: &str| {
        let start = frame.rfind('(').map(|open| open + 1).or(frame.rfind("at ").map(|at| at + 3))?;
        let place = frame[start..].trim_end_matches([')', ' ', '{', '\n']);
        let mut parts = place.rsplitn(3, ':');
        let (column, line, file) = (parts.next()?.parse().ok()?, parts.next()?.parse().ok()?, parts.next()?);
        let mapped = noted(file).filter(|noted| !noted.is_public)?.locate(line, column)?;
        Some(frame.replacen(place, &format!("{}:{}:{}", mapped.file, mapped.line, mapped.column), 1))
    };
    stack.split_inclusive('\n').map(|frame| map_frame(frame).unwrap_or_else(|| frame.to_owned())).collect()
}

/// What `module.findSourceMap` gives. `make` is called once for each map, with its payload and its line lengths.
pub fn find(name: &str, make: &JsObject, context: &mut Context) -> JsResult<JsValue> {
    let Some(noted) = noted(name).filter(|noted| noted.is_public) else { return Ok(JsValue::undefined()) };
    if let Some(shown) = noted.shown.get() {
        return Ok(shown.clone());
    }
    let Some(payload) = payload(&noted) else { return Ok(JsValue::undefined()) };
    let lengths = Value::from(noted.line_lengths.as_slice());
    let args = [JsValue::from_json(&payload, context)?, JsValue::from_json(&lengths, context)?];
    let made = make.call(&JsValue::undefined(), &args, context)?;
    Ok(noted.shown.get_or_init(|| made).clone())
}

/// A map with its sources as absolute URLs.
fn payload(noted: &Noted) -> Option<Value> {
    let mut json = noted.map()?.0.clone();
    let root = json["sourceRoot"].as_str().unwrap_or_default().to_owned();
    for source in json.get_mut("sources").and_then(Value::as_array_mut).into_iter().flatten() {
        *source = noted.source_url(&format!("{root}{}", source.as_str().unwrap_or_default())).as_str().into();
    }
    json["sourceRoot"] = "".into();
    Some(json)
}
