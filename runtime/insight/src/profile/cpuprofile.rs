//! The `.cpuprofile` format of Chrome's DevTools: a tree of calls, and the node that each sample has found running.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::time::Duration;

use indexmap::IndexSet;
use minode_loop::examination::Frame;
use rustc_hash::FxHashMap;
use serde_json::{Value, json};

use super::{COLLECTOR, Profile};

#[derive(Default)]
struct Node<'a> {
    /// The root has none.
    function: Option<&'a Frame>,
    children: Vec<usize>,
    hits: u64,
    hits_by_line: BTreeMap<u32, u64>,
}

fn microseconds(time: Duration) -> u64 {
    time.as_micros() as u64
}

impl Node<'_> {
    /// Ids count from 1, and lines and columns from 0.
    fn to_json<'a>(&'a self, place: usize, scripts: &mut IndexSet<&'a str>) -> Value {
        let (name, file, line, column) =
            self.function.map_or(("(root)", "", 0, 0), |it| (&it.name, &it.file, it.start_line, it.start_column));
        let url = url::Url::from_file_path(file).map_or_else(|()| file.to_owned(), String::from);
        let ticks = self.hits_by_line.iter().map(|(line, ticks)| json!({ "line": line, "ticks": ticks }));
        json!({
            "id": place + 1,
            "callFrame": {
                "functionName": name,
                "scriptId": scripts.insert_full(file).0.to_string(),
                "url": url,
                "lineNumber": i64::from(line) - 1,
                "columnNumber": i64::from(column) - 1,
            },
            "hitCount": self.hits,
            "children": Vec::from_iter(self.children.iter().map(|child| child + 1)),
            "positionTicks": Vec::from_iter(ticks),
        })
    }
}

impl Profile {
    /// The tree, and the node at which each stack ends.
    fn tree(&self) -> (Vec<Node<'_>>, Vec<usize>) {
        let (mut nodes, mut known) = (vec![Node::default()], FxHashMap::default());
        let mut ends = Vec::new();
        for stack in &self.stacks {
            // The tools look for the collector just below the root.
            let depth = if self.frames[stack[0]].name == COLLECTOR { 1 } else { stack.len() };
            ends.push(stack[..depth].iter().rev().map(|&frame| &self.frames[frame]).fold(0, |parent, frame| {
                *known.entry((parent, &frame.name, &frame.file, frame.start_line, frame.start_column)).or_insert_with(
                    || {
                        let child = nodes.len();
                        nodes.push(Node { function: Some(frame), ..Node::default() });
                        nodes[parent].children.push(child);
                        child
                    },
                )
            }));
        }
        (nodes, ends)
    }

    /// Writes the samples as a `.cpuprofile`.
    pub fn write_cpuprofile(&self, out: &mut dyn Write) -> io::Result<()> {
        let (mut nodes, ends) = self.tree();
        for sample in &self.samples {
            let (node, line) = (&mut nodes[ends[sample.stack]], self.frames[self.stacks[sample.stack][0]].line);
            node.hits += 1;
            if line > 0 {
                *node.hits_by_line.entry(line).or_default() += 1;
            }
        }
        // A reader takes each sample to last until the next.
        let starts = Vec::from_iter(self.samples.iter().map(|sample| microseconds(sample.start)));
        let start = starts.first().copied().unwrap_or_default();
        let deltas = starts
            .iter()
            .zip(std::iter::once(&start).chain(&starts))
            .map(|(time, before)| time.saturating_sub(*before));
        let mut scripts = IndexSet::new();
        let profile = json!({
            "nodes": Vec::from_iter(nodes.iter().enumerate().map(|(place, node)| node.to_json(place, &mut scripts))),
            "startTime": start,
            "endTime": self.samples.last().map_or(start, |sample| microseconds(sample.end)),
            "samples": Vec::from_iter(self.samples.iter().map(|sample| ends[sample.stack] + 1)),
            "timeDeltas": Vec::from_iter(deltas),
        });
        write!(out, "{profile}")
    }
}
