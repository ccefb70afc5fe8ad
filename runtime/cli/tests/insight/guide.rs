//! Keeps the docs true: every `console` block is run, and every listing is compared with its file.

use std::fs;

use crate::support::{Run, root};

const PAGES: [&str; 3] = ["docs/guide.md", "docs/explain.md", "docs/doctor.md"];

/// The fenced blocks whose opening line starts with `language`: the rest of that line, and the text.
fn blocks(language: &str) -> Vec<(String, String)> {
    let mut found = Vec::new();
    for page in PAGES {
        let text = fs::read_to_string(root().join(page)).unwrap();
        for block in text.split("```").skip(1).step_by(2) {
            let (opening, body) = block.split_once('\n').unwrap();
            found.extend(opening.strip_prefix(language).map(|rest| (rest.trim().to_owned(), body.to_owned())));
        }
    }
    assert!(!found.is_empty());
    found
}

/// What is left of a report when its measurements are taken out.
fn without_figures(text: &str) -> Vec<String> {
    let wording = |line: &str| line.chars().filter(|character| !"0123456789#.,".contains(*character)).collect();
    text.trim_end().lines().map(wording).collect()
}

#[test]
fn every_command_prints_what_the_page_shows() {
    for (_, block) in blocks("console") {
        let (command, shown) = block.split_once('\n').unwrap();
        // A busy machine must not cut the search for races short.
        let words = command.strip_prefix("$ minode ").unwrap().replacen("explain ", "explain --race-time 5m ", 1);
        let args = shlex::split(&words).unwrap();
        let actual = Run::of(&root(), &args.iter().map(String::as_str).collect::<Vec<_>>()).stdout;
        if matches!(&*args[0], "doctor" | "explore") {
            assert_eq!(without_figures(&actual), without_figures(shown), "{command}");
        } else {
            assert!(actual == shown, "{command} now prints\n{actual}");
        }
    }
}

#[test]
fn every_listing_is_the_file_that_it_names() {
    for (path, listing) in blocks("js ") {
        assert_eq!(listing, fs::read_to_string(root().join(&path)).unwrap(), "{path}");
    }
}
