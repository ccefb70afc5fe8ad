//! The lines typed in earlier runs.
//!
//! The file's first line names its format. In format 1 each further line is one entry, as a JSON string, oldest first.

use std::io;
use std::path::PathBuf;

use crate::commands::output;

const HEADER: &str = "minode repl history 1";
pub const MOST_ENTRIES: usize = 1000;

/// `None` if the user has switched history off, with an empty `MINODE_REPL_HISTORY`.
fn path() -> Option<PathBuf> {
    let usual = || Some(std::env::home_dir()?.join(".minode_repl_history"));
    let path = std::env::var_os("MINODE_REPL_HISTORY").map(PathBuf::from).or_else(usual)?;
    // The file is replaced whole, so a link has to be followed first.
    Some(path.canonicalize().unwrap_or(path)).filter(|path| !path.as_os_str().is_empty())
}

/// A file that is not in a format that we know is an error, and so is never written over.
pub fn load() -> io::Result<Vec<String>> {
    let Some(path) = path().filter(|path| path.exists()) else { return Ok(Vec::new()) };
    let text = std::fs::read_to_string(&path)?;
    let mut lines = text.trim_start_matches('\u{feff}').lines().filter(|line| !line.is_empty());
    if lines.next().is_some_and(|header| header != HEADER) {
        return Err(io::Error::other(format!("{} does not start with \"{HEADER}\"", path.display())));
    }
    lines.map(|line| Ok(serde_json::from_str(line)?)).collect()
}

/// Reads the file again first, so that REPLs open side by side keep each other's lines.
pub fn append(entry: &str) -> io::Result<()> {
    let Some(path) = path() else { return Ok(()) };
    let mut entries = load()?;
    entries.push(entry.to_owned());
    output::write_private(&path, |out| {
        writeln!(out, "{HEADER}")?;
        let kept = &entries[entries.len().saturating_sub(MOST_ENTRIES)..];
        kept.iter().try_for_each(|entry| writeln!(out, "{}", serde_json::Value::from(entry.as_str())))
    })
}
