//! Names for places in the user's code.

use std::fmt::{self, Display};
use std::path::{self, Component, Path, PathBuf};

use minode_loop::trace::{OwnLine, Position};

/// A line of the user's code. The tools group by line, so it has no column.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Line {
    file: u32,
    number: u32,
}

impl Line {
    /// Where the entry script starts, which stands for the script as a whole.
    pub(crate) const SCRIPT: Self = Self { file: u32::MAX, number: 1 };
}

impl From<Position> for Line {
    fn from(position: Position) -> Self {
        Self { file: position.file, number: position.line }
    }
}

impl From<OwnLine> for Line {
    fn from(own: OwnLine) -> Self {
        Self { file: own.file, number: own.line }
    }
}

#[derive(Clone, Debug)]
struct File {
    path: PathBuf,
    name: String,
}

/// The files that a trace has named. Each is shown by its path from the entry script's folder.
#[derive(Clone, Debug)]
pub struct Places {
    script: File,
    files: Vec<File>,
}

impl Places {
    /// The places of a run of `script`.
    pub fn new(script: &Path) -> Self {
        // The trace names files by their real paths.
        let path = script.canonicalize().or_else(|_| path::absolute(script)).unwrap_or_else(|_| script.to_owned());
        let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        Self { script: File { path, name }, files: Vec::new() }
    }

    /// Takes the trace's next file; they are numbered in order.
    pub(crate) fn add(&mut self, name: &str) {
        self.files.push(self.locate(name));
    }

    /// How the file with this path or URL is shown.
    pub(crate) fn name_of(&self, name: &str) -> String {
        self.locate(name).name
    }

    /// The same with its path.
    pub(crate) fn name_and_path(&self, name: &str) -> (String, PathBuf) {
        let File { name, path } = self.locate(name);
        (name, path)
    }

    /// The name and the path of the line's file, and its number.
    pub(crate) fn parts(&self, line: Line) -> (&str, &Path, u32) {
        (&self.file(line).name, &self.file(line).path, line.number)
    }

    fn locate(&self, name: &str) -> File {
        let path = url::Url::parse(name).ok().and_then(|url| url.to_file_path().ok()).unwrap_or_else(|| name.into());
        let folder = self.script.path.parent().unwrap_or(&self.script.path);
        let name = if path.is_absolute() { relative(&path, folder).display().to_string() } else { name.to_owned() };
        File { path, name }
    }

    /// The entry script's name.
    pub fn script(&self) -> &str {
        &self.script.name
    }

    /// The line as `file:line`.
    pub fn full(&self, line: Line) -> impl Display {
        fmt::from_fn(move |out| write!(out, "{}:{}", self.file(line).name, line.number))
    }

    /// The line as `:line` if it is in the entry script, and in full otherwise.
    pub fn short(&self, line: Line) -> impl Display {
        let name = &self.file(line).name;
        fmt::from_fn(move |out| write!(out, "{}:{}", if name == self.script() { "" } else { name }, line.number))
    }

    /// The same for a line in a package, whose path then starts with the package's name.
    pub fn in_package(&self, line: Line) -> impl Display {
        let name = self.file(line).name.rsplit("node_modules/").next().unwrap_or_default();
        fmt::from_fn(move |out| write!(out, "{name}:{}", line.number))
    }

    /// Stands for the line in any run of the script, whereas a file's number depends on the order of the run.
    pub(crate) fn key(&self, line: Line) -> (&str, u32) {
        (&self.file(line).name, line.number)
    }

    /// Each file's name and path, the entry script first.
    pub(crate) fn all(&self) -> impl Iterator<Item = (&str, &Path)> {
        [&self.script].into_iter().chain(&self.files).map(|file| (file.name.as_str(), file.path.as_path()))
    }

    fn file(&self, line: Line) -> &File {
        self.files.get(line.file as usize).unwrap_or(&self.script)
    }
}

/// A script's text. There is none for what is not a regular file, which may not be readable twice.
pub(crate) fn read_source(path: &Path) -> Option<String> {
    let bytes = path.is_file().then(|| std::fs::read(path).ok())??;
    Some(String::from_utf8_lossy(&bytes).trim_start_matches('\u{feff}').to_owned())
}

fn relative(path: &Path, folder: &Path) -> PathBuf {
    let shared = path.components().zip(folder.components()).take_while(|(ours, theirs)| ours == theirs).count();
    let up = folder.components().skip(shared).map(|_| Component::ParentDir);
    up.chain(path.components().skip(shared)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn files_are_named_from_the_scripts_folder() {
        let mut places = Places::new(Path::new("/no-such/app/main.js"));
        for name in ["/no-such/app/main.js", "file:///no-such/app/lib/a%20b.mjs", "/no-such/common.js", "[eval]"] {
            places.add(name);
        }
        let names: Vec<_> = (0..4).map(|file| places.short(Line { file, number: 7 }).to_string()).collect();
        assert_eq!(names, [":7", "lib/a b.mjs:7", "../common.js:7", "[eval]:7"]);
    }
}
