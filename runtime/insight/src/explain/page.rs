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
const SCRIPTS: [(&str, &str); 9] = viewer_files!(
    "dom.js",
    "model.js",
    "source.js",
    "story.js",
    "machine.js",
    "timeline.js",
    "quiz.js",
    "compare.js",
    "main.js"
);

/// A file larger than this is a bundle, which nobody would step through.
const LARGEST_SOURCE: usize = 1 << 19;

/// One way in which the script ran. With several, the viewer can switch between them and compare them.
#[derive(Clone, Debug, Serialize)]
pub struct Outcome<'a> {
    /// A short name, such as `A`.
    pub name: String,
    /// What has to happen for the script to run this way.
    pub note: String,
    /// The id that `--replay` takes.
    pub replay: Option<String>,
    /// Whether the run counts as failed.
    pub fails: bool,
    /// The run, explained with [`Options::queues`](super::Options::queues) on.
    #[serde(serialize_with = "super::json::for_viewer")]
    pub explanation: &'a Explanation,
}

impl<'a> Outcome<'a> {
    /// The outcome of a page that shows just one.
    pub fn only(explanation: &'a Explanation) -> Self {
        Self { name: "A".into(), note: String::new(), replay: None, fails: false, explanation }
    }
}

#[derive(Serialize)]
struct Page<'a> {
    script: &'a str,
    sources: BTreeMap<&'a str, String>,
    outcomes: &'a [Outcome<'a>],
}

/// Writes the viewer for one or more runs of the same script.
pub fn write_page(out: &mut dyn Write, outcomes: &[Outcome<'_>]) -> io::Result<()> {
    let Some(first) = outcomes.first().filter(|_| outcomes.iter().all(|each| !each.explanation.steps.is_empty()))
    else {
        return Err(io::Error::other("the script did not start, so there is nothing to show"));
    };
    let files: BTreeMap<_, _> = outcomes.iter().flat_map(|outcome| outcome.explanation.places.all()).collect();
    let sources = files.into_iter().filter_map(|(name, path)| Some((name, read_source(path)?)));
    let sources = sources.filter(|(_, text)| text.len() <= LARGEST_SOURCE).collect();
    let page = Page { script: first.explanation.places.script(), sources, outcomes };

    let html = inlined();
    let (before, after) = html.split_once(DATA_TAG).expect("the viewer has a place for its data");
    write!(out, "{before}{DATA_TAG}")?;
    // With no `<` left, nothing in a script or its output can end the element that holds it.
    out.write_all(serde_json::to_string(&page)?.replace('<', "\\u003c").as_bytes())?;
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
