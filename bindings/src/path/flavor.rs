//! Path arithmetic on text, by the rules of POSIX or of Windows. Nothing here looks at the file system.

/// Whose rules apply.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Flavor {
    Posix,
    Windows,
}

/// How a path starts.
struct Root<'a> {
    /// A drive (`C:`), a share (`\\host\share`) or a namespace (`\\?`), normalised.
    device: String,
    is_absolute: bool,
    rest: &'a str,
}

/// What `path.parse` returns.
pub(super) struct Parts<'a> {
    pub(super) root: &'a str,
    pub(super) dir: &'a str,
    pub(super) base: &'a str,
}

impl Flavor {
    pub(crate) fn separator(self) -> char {
        if self == Self::Posix { '/' } else { '\\' }
    }

    fn is_separator(self) -> impl Fn(char) -> bool + Copy {
        move |character| character == '/' || character == self.separator()
    }

    fn drive(self, path: &str) -> Option<&str> {
        let is_drive = matches!(path.as_bytes(), [letter, b':', ..] if letter.is_ascii_alphabetic());
        (self == Self::Windows && is_drive).then(|| &path[..2])
    }

    /// The host, the share and what follows in `\\host\share\rest`.
    fn share(self, path: &str) -> Option<(&str, &str, &str)> {
        let separator = self.is_separator();
        let (host, after) = path.strip_prefix(separator)?.strip_prefix(separator)?.split_once(separator)?;
        let after = after.trim_start_matches(separator);
        let (share, rest) = after.split_at(after.find(separator).unwrap_or(after.len()));
        (self == Self::Windows && !host.is_empty() && !share.is_empty()).then_some((host, share, rest))
    }

    fn root(self, path: &str) -> Root<'_> {
        match self.share(path) {
            Some((namespace @ ("." | "?"), ..)) => {
                Root { device: format!(r"\\{namespace}"), is_absolute: true, rest: &path[4..] }
            }
            Some((host, share, rest)) => Root { device: format!(r"\\{host}\{share}"), is_absolute: true, rest },
            None => {
                let device = self.drive(path).unwrap_or_default();
                let rest = &path[device.len()..];
                Root { device: device.to_owned(), is_absolute: rest.starts_with(self.is_separator()), rest }
            }
        }
    }

    pub(super) fn is_absolute(self, path: &str) -> bool {
        self.root(path).is_absolute
    }

    /// Writes out the root and the segments of `pieces`, with `.` and `..` worked off.
    fn assemble<'a>(self, device: &str, is_absolute: bool, pieces: impl Iterator<Item = &'a str>) -> String {
        let mut segments: Vec<&str> = Vec::new();
        for segment in pieces.flat_map(|piece| piece.split(self.is_separator())) {
            match segment {
                "" | "." => {}
                ".." if segments.last().is_some_and(|last| *last != "..") => drop(segments.pop()),
                ".." if is_absolute => {}
                _ => segments.push(segment),
            }
        }
        if segments.is_empty() && !is_absolute {
            segments.push(".");
        }
        let mut path = device.to_owned();
        path.extend(is_absolute.then(|| self.separator()));
        path + &segments.join(self.separator().encode_utf8(&mut [0]))
    }

    pub(super) fn normalize(self, path: &str) -> String {
        let mut root = self.root(path);
        let reserved = self.reserved_name(path);
        if let Some(name) = reserved {
            (root.device, root.rest) = (name.to_owned(), &path[name.len()..]);
        }
        let mut normal = self.assemble(&root.device, root.is_absolute, std::iter::once(root.rest));
        if path.ends_with(self.is_separator()) && !normal.ends_with(self.separator()) {
            normal.push(self.separator());
        }
        // A relative path must not come to name a drive or a device.
        let ends_in_colon = || path.split(self.is_separator()).any(|segment| segment.ends_with(':'));
        let is_bare = self == Self::Windows && !root.is_absolute && root.device.is_empty();
        if reserved.is_some() || (is_bare && (self.drive(&normal).is_some() || ends_in_colon())) {
            normal.insert_str(0, r".\");
        }
        normal
    }

    /// The start of `path`, if that is one of Windows's devices with its colon, such as `COM1:`.
    fn reserved_name(self, path: &str) -> Option<&str> {
        let (name, _) = path.split_once(':').filter(|_| self == Self::Windows)?;
        let upper = name.to_uppercase();
        let port = upper.strip_prefix("COM").or_else(|| upper.strip_prefix("LPT"));
        let is_port = port.is_some_and(|number| number.chars().count() == 1 && "123456789¹²³".contains(number));
        (is_port || ["CON", "PRN", "AUX", "NUL"].contains(&upper.as_str())).then(|| &path[..=name.len()])
    }

    pub(super) fn join(self, pieces: &[String]) -> String {
        let pieces: Vec<&str> = pieces.iter().map(String::as_str).filter(|piece| !piece.is_empty()).collect();
        let joined = pieces.join(self.separator().encode_utf8(&mut [0]));
        if self == Self::Posix {
            return self.normalize(&joined);
        }
        // Only a first piece that names a host by itself makes the result a share.
        let leading = |path: &str| path.len() - path.trim_start_matches(self.is_separator()).len();
        let names_host = pieces.first().is_some_and(|first| leading(first) == 2 && first.len() > 2);
        let joined = if names_host { &joined } else { &joined[leading(&joined).saturating_sub(1)..] };
        if joined.split('\\').any(|segment| self.reserved_name(segment).is_some()) {
            return joined.replace('/', r"\");
        }
        self.normalize(joined)
    }

    /// Resolves `pieces`, which come last first and are taken only until the path is complete.
    pub(super) fn resolve<E>(self, pieces: impl Iterator<Item = Result<String, E>>) -> Result<String, E> {
        let (mut device, mut is_absolute) = (String::new(), false);
        let mut tails = Vec::new();
        for piece in pieces {
            let piece = piece?;
            let root = self.root(&piece);
            if device.is_empty() {
                device = root.device;
            } else if !root.device.is_empty() && !root.device.eq_ignore_ascii_case(&device) {
                continue;
            }
            if !is_absolute {
                tails.push(root.rest.to_owned());
                is_absolute = root.is_absolute;
            }
            if is_absolute && (self == Self::Posix || !device.is_empty()) {
                break;
            }
        }
        Ok(self.assemble(&device, is_absolute, tails.iter().rev().map(String::as_str)))
    }

    /// The way from one resolved path to another.
    pub(super) fn relative(self, from: &str, to: &str) -> String {
        let segments =
            |path| str::split(path, self.separator()).filter(|segment| !segment.is_empty()).collect::<Vec<_>>();
        let (start, end) = (segments(from), segments(to));
        let is_same = |left: &str, right: &str| {
            left == right || (self == Self::Windows && left.to_lowercase() == right.to_lowercase())
        };
        let shared = start.iter().zip(&end).take_while(|(left, right)| is_same(left, right)).count();
        if self == Self::Windows && shared == 0 && !start.is_empty() && !end.is_empty() {
            return to.to_owned();
        }
        let steps: Vec<&str> =
            std::iter::repeat_n("..", start.len() - shared).chain(end[shared..].iter().copied()).collect();
        steps.join(self.separator().encode_utf8(&mut [0]))
    }

    pub(super) fn parse(self, path: &str) -> Parts<'_> {
        let separator = self.is_separator();
        let after_device = self.share(path).map_or(&path[self.drive(path).map_or(0, str::len)..], |(.., rest)| rest);
        let rest = after_device.strip_prefix(separator).unwrap_or(after_device);
        let root = &path[..path.len() - rest.len()];
        match rest.trim_end_matches(separator).rsplit_once(separator) {
            Some((parent, base)) => Parts { root, dir: &path[..root.len() + parent.len()], base },
            None => Parts { root, dir: root, base: rest.trim_end_matches(separator) },
        }
    }

    pub(super) fn dirname(self, path: &str) -> &str {
        match self.parse(path) {
            Parts { dir: "", .. } => ".",
            // POSIX leaves the meaning of exactly two leading slashes open, so they are kept.
            Parts { dir: "/", base, .. } if self == Self::Posix && !base.is_empty() && path.starts_with("//") => "//",
            Parts { dir, .. } => dir,
        }
    }

    pub(super) fn basename<'a>(self, path: &'a str, suffix: &str) -> &'a str {
        let rest = path[self.drive(path).map_or(0, str::len)..].trim_end_matches(self.is_separator());
        let base = rest.rsplit(self.is_separator()).next().unwrap_or_default();
        base.strip_suffix(suffix).filter(|name| !name.is_empty() || path == suffix).unwrap_or(base)
    }
}

/// A file name without its extension, and the extension.
pub(super) fn split_extension(base: &str) -> (&str, &str) {
    base.split_at(base.rfind('.').filter(|&dot| dot > 0 && base != "..").unwrap_or(base.len()))
}
