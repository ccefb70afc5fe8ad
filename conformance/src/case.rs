//! Finding the scripts to check.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use crate::about_file;

const SCRIPT_EXTENSIONS: [&str; 3] = ["cjs", "mjs", "js"];

/// Folders that hold what cases load, rather than cases.
const SUPPORT_FOLDERS: [&str; 3] = ["fixtures", "helpers", "node_modules"];

/// One script, with the environment that it asks for.
#[derive(Clone, Debug)]
pub struct Case {
    /// The script's path, as the user gave it.
    pub script: PathBuf,
    /// The variables named by its `// env: NAME=value` lines.
    pub env: Vec<(String, String)>,
}

impl Case {
    /// Reads the script at `script` for its `// env:` lines.
    pub fn load(script: &Path) -> io::Result<Self> {
        let source = fs::read(script).map_err(about_file(script))?;
        Ok(Self { script: script.to_owned(), env: env_lines(&String::from_utf8_lossy(&source)) })
    }

    /// The file that holds Node's recorded outputs.
    pub fn expected_path(&self) -> PathBuf {
        self.script.with_extension("expected")
    }
}

fn env_lines(source: &str) -> Vec<(String, String)> {
    let lines = source.trim_start_matches('\u{feff}').lines();
    lines
        .filter_map(|line| line.strip_prefix("// env: ")?.split_once('='))
        .map(|(name, value)| (name.to_owned(), value.to_owned()))
        .collect()
}

/// Lists the cases at `paths`: each file itself, and the scripts under each folder in name order.
///
/// Hidden entries and folders named `fixtures`, `helpers` or `node_modules` are left out.
pub fn find_cases(paths: &[impl AsRef<Path>]) -> io::Result<Vec<Case>> {
    let mut cases = Vec::new();
    for path in paths.iter().map(AsRef::as_ref) {
        if path.is_dir() {
            collect_folder(path, &mut cases)?;
        } else {
            cases.push(Case::load(path)?);
        }
    }
    Ok(cases)
}

fn collect_folder(folder: &Path, cases: &mut Vec<Case>) -> io::Result<()> {
    let mut entries =
        fs::read_dir(folder).and_then(Iterator::collect::<io::Result<Vec<_>>>).map_err(about_file(folder))?;
    entries.sort_by_key(fs::DirEntry::file_name);
    for entry in entries {
        let name = entry.file_name();
        let path = entry.path();
        if name.as_encoded_bytes().starts_with(b".") {
            continue;
        }
        // `file_type` does not follow links, so a link to a parent folder cannot make the walk endless.
        if entry.file_type()?.is_dir() {
            if !SUPPORT_FOLDERS.iter().any(|support| name == *support) {
                collect_folder(&path, cases)?;
            }
        } else if SCRIPT_EXTENSIONS.iter().any(|extension| path.extension() == Some(extension.as_ref())) {
            cases.push(Case::load(&path)?);
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn env_lines_survive_a_byte_order_mark_and_crlf() {
        let env = env_lines("\u{feff}// env: A=1\r\nrun(); // env: B=2\r\n// env: C=x=y\r\n");
        assert_eq!(env, [("A".into(), "1".into()), ("C".into(), "x=y".into())]);
    }

    #[test]
    fn a_folder_gives_its_scripts_in_order_without_support_files() {
        let root = tempfile::tempdir().unwrap();
        for file in ["b.cjs", "b.expected", "a/z.mjs", "a/fixtures/f.js", "node_modules/m.js", ".hidden.js", "c.js"] {
            let path = root.path().join(file);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, "").unwrap();
        }
        let cases = find_cases(&[root.path()]).unwrap();
        let names: Vec<_> = cases.iter().map(|case| case.script.strip_prefix(root.path()).unwrap()).collect();
        assert_eq!(names, ["a/z.mjs", "b.cjs", "c.js"].map(Path::new));
    }
}
