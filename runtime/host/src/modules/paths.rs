//! Lexical path operations on the strings that module names are made of.

use url::Url;

/// The working directory, or the root if it has been deleted.
pub(super) fn cwd() -> String {
    minode_world::files::current_dir().map_or_else(|_| "/".to_owned(), |path| path.to_string_lossy().into_owned())
}

/// `path` made absolute against `base` and then the working directory, without `.`, `..` or a final slash.
pub(super) fn resolve(base: &str, path: &str) -> String {
    let base = if path.starts_with('/') { "" } else { base };
    let start = if path.starts_with('/') || base.starts_with('/') { String::new() } else { cwd() };
    let mut resolved = String::with_capacity(start.len() + base.len() + path.len() + 2);
    for segment in [start.as_str(), base, path].into_iter().flat_map(|part| part.split('/')) {
        match segment {
            "" | "." => {}
            ".." => resolved.truncate(resolved.rfind('/').unwrap_or(0)),
            name => {
                resolved.push('/');
                resolved.push_str(name);
            }
        }
    }
    if resolved.is_empty() { "/".to_owned() } else { resolved }
}

/// Everything before the last slash.
pub(super) fn dirname(path: &str) -> &str {
    match path.rsplit_once('/') {
        None => ".",
        Some(("", _)) => "/",
        Some((directory, _)) => directory,
    }
}

/// Everything after the last slash.
pub(super) fn basename(path: &str) -> &str {
    path.rsplit_once('/').map_or(path, |(_, name)| name)
}

/// Each ending of the file name that starts with a dot, longest first. A leading dot starts none.
pub(super) fn extensions(path: &str) -> impl Iterator<Item = &str> {
    let name = basename(path);
    name.match_indices('.').filter(|(index, _)| *index > 0).map(|(index, _)| &name[index..])
}

/// The last extension with its dot, or an empty string.
pub(super) fn extension(path: &str) -> &str {
    extensions(path).last().unwrap_or("")
}

/// `directory` and each directory above it.
pub(super) fn ancestors(directory: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(directory), |current| {
        Some(dirname(current)).filter(|parent| parent != current && *parent != ".")
    })
}

/// The `node_modules` folders that code in `directory` can see, nearest first.
pub(super) fn node_module_paths(directory: &str) -> Vec<String> {
    ancestors(&resolve("", directory))
        .filter(|ancestor| basename(ancestor) != "node_modules")
        .map(|ancestor| resolve(ancestor, "node_modules"))
        .collect()
}

/// Whether a request starts from the requiring file's folder.
pub(super) fn is_relative(request: &str) -> bool {
    matches!(request, "." | "..") || request.starts_with("./") || request.starts_with("../")
}

/// The `file:` URL of a path.
pub(super) fn to_url(path: &str) -> Url {
    Url::from_file_path(resolve("", path)).expect("a resolved path is absolute")
}

/// The URL against which the command line's specifiers are resolved.
pub(super) fn working_directory_url() -> Url {
    Url::from_directory_path(cwd()).expect("the working directory is absolute")
}

/// The path of a `file:` URL without a host.
pub(super) fn from_url(url: &Url) -> Option<String> {
    let path = url.to_file_path().ok().filter(|_| url.scheme() == "file")?;
    Some(path.to_string_lossy().into_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn resolving_removes_dots_and_stops_at_the_root() {
        assert_eq!(resolve("/a/b", "../c/./d/"), "/a/c/d");
        assert_eq!(resolve("/a", "../../.."), "/");
        assert_eq!(resolve("/a", "/b"), "/b");
    }

    #[test]
    fn node_modules_folders_are_not_doubled() {
        assert_eq!(
            node_module_paths("/a/node_modules/b"),
            ["/a/node_modules/b/node_modules", "/a/node_modules", "/node_modules"]
        );
    }

    #[test]
    fn a_leading_dot_is_not_an_extension() {
        assert_eq!(extensions("/x.y/.a.b.js").collect::<Vec<_>>(), [".b.js", ".js"]);
    }
}
