//! The files that `minode explain` writes: the Perfetto trace and the viewer.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;

use serde_json::Value;

use crate::support::Folder;

const HOSTILE: &str = r#"// </script><script>document.title = 'broken'</script><!--
console.log('</script><img src=x onerror="document.title = 1">');
setTimeout(() => console.log('timer'), 0);
setImmediate(() => console.log('immediate'));
"#;

#[test]
fn the_perfetto_trace_follows_the_trace_event_format() {
    let source =
        "const fs = require('fs');\nfs.statSync('.');\nfor (let i = 0; i < 9; i++) fs.readFile(__filename, () => {});";
    let folder = Folder::with(&[("a.cjs", source)]);
    assert_eq!(folder.run(&["explain", "--perfetto", "trace.json", "a.cjs"]).code, 0);
    let trace: Value = serde_json::from_str(&folder.read("trace.json")).unwrap();

    let mut names = BTreeSet::new();
    let mut slices = BTreeMap::<u64, Vec<(f64, f64)>>::new();
    let mut unpaired = BTreeMap::<String, i32>::new();
    for event in trace["traceEvents"].as_array().unwrap() {
        assert!(event["name"].is_string() && event["pid"].is_u64(), "{event}");
        let (track, time) = (event["tid"].as_u64().unwrap(), event["ts"].as_f64());
        let pair = format!("{} {} {}", event["cat"], event["id"], event["id2"]);
        match event["ph"].as_str().unwrap() {
            "M" => drop(names.insert(event["args"]["name"].as_str().unwrap())),
            "X" => {
                slices.entry(track).or_default().push((time.unwrap(), time.unwrap() + event["dur"].as_f64().unwrap()))
            }
            "b" | "s" => *unpaired.entry(pair).or_default() += 1,
            "e" | "f" => *unpaired.entry(pair).or_default() -= 1,
            other => panic!("unknown kind of event {other}"),
        }
    }
    assert!(names.is_superset(&["event loop", "pool thread 1", "pool thread 4"].into()));
    assert!(unpaired.values().all(|count| *count == 0));
    assert_eq!(slices.iter().filter(|(track, _)| **track > 1).map(|(_, jobs)| jobs.len()).sum::<usize>(), 36);
    for (one, other) in
        slices.values().flat_map(|track| track.iter().flat_map(move |one| track.iter().map(move |other| (one, other))))
    {
        assert!(!(one.0 < other.0 && other.0 < one.1 && one.1 < other.1), "slices on one track must nest");
    }
}

#[test]
fn the_page_holds_the_script_and_its_output_only_as_data() {
    let folder = Folder::with(&[("a.cjs", HOSTILE)]);
    assert_eq!(folder.run(&["explain", "--html", "page.html", "a.cjs"]).code, 0);
    let page = folder.read("page.html");
    let (_, data) = page.split_once(r#"id="data">"#).unwrap();
    let data: Value = serde_json::from_str(data.split_once('<').unwrap().0).unwrap();
    assert_eq!(data["sources"]["a.cjs"], HOSTILE);

    let waits = data["outcomes"][0]["explanation"]["waits"].as_array().unwrap();
    assert_eq!(waits.iter().map(|wait| wait["queue"].as_str().unwrap()).collect::<Vec<_>>(), ["timers", "immediates"]);
}

#[test]
fn a_file_that_cannot_be_written_leaves_nothing_behind() {
    let folder = Folder::with(&[("a.cjs", "")]);
    fs::create_dir(folder.path().join("taken")).unwrap();
    for path in ["taken", "absent/page.html"] {
        let run = folder.run(&["explain", "--html", path, "a.cjs"]);
        assert!(run.code == 2 && run.stderr.contains(&format!("cannot write {path}")), "{}", run.stderr);
    }
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 2);
}
