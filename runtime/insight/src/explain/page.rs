//! The viewer as one offline file: its sources in `viewer/`, with the data put in.

use std::collections::BTreeMap;
use std::io::{self, Write};

use serde::Serialize;

use super::Explanation;
use crate::places::read_source;

const TEMPLATE: &str = include_str!("../../viewer/index.html");
const DATA_TAG: &str = r#"<script type="application/json" id="data">"#;

macro_rules! viewer_files {
    ($($name:literal),*) => { [$(($name, include_str!(concat!("../../viewer/", $name)))),*] };
}
const STYLES: [(&str, &str); 2] = viewer_files!("theme.css", "panels.css");
const SCRIPTS: [(&str, &str); 11] = viewer_files!(
    "dom.js",
    "model.js",
    "source.js",
    "story.js",
    "output.js",
    "outcomes.js",
    "machine.js",
    "timeline.js",
    "quiz.js",
    "compare.js",
    "main.js"
);

/// A file larger than this is a bundle, which nobody would step through.
const LARGEST_SOURCE: usize = 1 << 19;
/// What the code of `--eval` is called as a script and as a module.
const EVAL_NAMES: [&str; 2] = ["[eval]", "[eval1]"];

/// One way in which the script ran. With several, the viewer can switch between them and compare them.
#[derive(Clone, Debug, Serialize)]
pub struct Outcome<'a> {
    /// A short name, such as `A`.
    pub name: String,
    /// What has to happen for the script to run this way.
    pub note: String,
    /// The shell command that repeats the run, if it can be repeated.
    pub replay: Option<String>,
    /// Why the run counts as failed, in one line or more.
    pub failure: Option<String>,
    /// The run, explained with [`Options::queues`](super::Options::queues) on.
    #[serde(serialize_with = "super::json::for_viewer")]
    pub explanation: &'a Explanation,
}

/// How far the search went that found a page's outcomes.
#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Search {
    /// Whether every output within the slack has been seen.
    pub complete: bool,
    /// If not, why.
    pub incomplete_because: Vec<String>,
    /// How many schedules were run.
    pub schedules: u64,
    /// How many outcomes it found, which may be more than the page holds.
    pub found: usize,
}

/// What the viewer shows.
#[derive(Clone, Debug, Serialize)]
pub struct Page<'a> {
    /// One or more runs of the same script.
    pub outcomes: Vec<Outcome<'a>>,
    /// The search that found them, if there was one.
    pub search: Option<Search>,
    /// The code given with `--eval`, which is in no file.
    #[serde(skip)]
    pub eval: Option<&'a str>,
}

#[derive(Serialize)]
struct Data<'a> {
    script: &'a str,
    sources: BTreeMap<&'a str, String>,
    #[serde(flatten)]
    page: &'a Page<'a>,
}

impl Page<'_> {
    fn sources(&self) -> BTreeMap<&str, String> {
        let files: BTreeMap<_, _> = self.outcomes.iter().flat_map(|outcome| outcome.explanation.places.all()).collect();
        let sources = files.into_iter().filter_map(|(name, path)| match self.eval {
            Some(code) if EVAL_NAMES.contains(&name) => Some((name, code.to_owned())),
            _ => Some((name, read_source(path)?)),
        });
        sources.filter(|(_, text)| text.len() <= LARGEST_SOURCE).collect()
    }
}

/// Writes the viewer.
pub fn write_page(out: &mut dyn Write, page: &Page<'_>) -> io::Result<()> {
    let all_started = page.outcomes.iter().all(|outcome| !outcome.explanation.steps.is_empty());
    let Some(first) = page.outcomes.first().filter(|_| all_started) else {
        return Err(io::Error::other("the script did not start, so there is nothing to show"));
    };
    let data = Data { script: first.explanation.places.script(), sources: page.sources(), page };

    let html = inlined();
    let (before, after) = html.split_once(DATA_TAG).expect("the viewer has a place for its data");
    write!(out, "{before}{DATA_TAG}")?;
    // With no `<` left, nothing in a script or its output can end the element that holds it.
    out.write_all(serde_json::to_string(&data)?.replace('<', "\\u003c").as_bytes())?;
    out.write_all(after.as_bytes())
}

fn inlined() -> String {
    let mut html = TEMPLATE.to_owned();
    for (name, text) in STYLES {
        html = html.replace(&format!(r#"<link rel="stylesheet" href="{name}">"#), &format!("<style>\n{text}</style>"));
    }
    for (name, text) in SCRIPTS {
        html = html.replace(&format!(r#"<script src="{name}">"#), &format!("<script>\n{text}"));
    }
    html
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_page_loads_no_other_file() {
        let html = super::inlined();
        assert!(!html.contains(" src=") && !html.contains(" href="));
    }
}
