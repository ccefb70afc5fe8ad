//! The files that `minode explain` writes: the Perfetto trace and the viewer.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::process::Command;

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

/// Opens the page with `link` after its `#`, presses `keys`, and returns the text of the elements named by `ids`.
fn browse(folder: &Folder, link: &str, keys: &[&str], ids: &[&str]) -> Vec<String> {
    let driver = format!(
        "<script>for (const key of {keys:?}) dispatchEvent(new KeyboardEvent('keydown', {{ key }}));
         const texts = {ids:?}.map((id) => document.getElementById(id).textContent);
         document.body.textContent = `[[${{encodeURIComponent(JSON.stringify(texts))}}]]`;</script></body>"
    );
    let page = folder.read("page.html");
    folder.write("driven.html", &page.replace("</body>", &driver));
    let output = Command::new("chromium")
        .args(["--headless", "--no-sandbox", "--disable-background-networking", "--dump-dom"])
        .arg(format!("--user-data-dir={}/profile", folder.path().display()))
        .arg(format!("file://{}/driven.html#{link}", folder.path().display()))
        .output()
        .unwrap();
    let dom = String::from_utf8(output.stdout).unwrap();
    let encoded = dom.rsplit_once("[[").unwrap().1.split_once("]]").unwrap().0;
    serde_json::from_str(&folder.run(&["-p", "decodeURIComponent(process.argv[1])", encoded]).stdout).unwrap()
}

#[test]
#[ignore = "needs Chromium"]
fn the_viewer_steps_links_quizzes_and_compares() {
    let folder = Folder::with(&[("a.cjs", HOSTILE)]);
    folder.run(&["explain", "--virtual-time", "--html", "page.html", "a.cjs"]);

    let seen = browse(&folder, "step=3", &["ArrowLeft"], &["counter", "why", "output", "source"]);
    assert_eq!(seen[0], "step 2 of 3");
    assert!(seen[1].contains("setTimeout") && seen[1].contains("A race"));
    assert_eq!(seen[2], r#"1</script><img src=x onerror="document.title = 1">2timer"#);
    assert!(seen[3].starts_with("// </script><script>"));

    let seen = browse(&folder, "", &["q", "1", "1"], &["quiz", "counter"]);
    assert!(seen[0].contains("2 of 2 right") && seen[1] == "step 3 of 3", "{seen:?}");

    folder.run(&["explore", "--html", "page.html", "a.cjs"]);
    let seen = browse(&folder, "", &["c"], &["compare", "counter"]);
    assert!(seen[0].contains("First difference: step 2") && seen[1] == "step 2 of 3", "{seen:?}");
}
