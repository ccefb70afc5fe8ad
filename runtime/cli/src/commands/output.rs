//! What the subcommands share: colour, and writing reports and files.

use std::env;
use std::fs::{File, Permissions};
use std::io::{self, BufWriter, IsTerminal, Write};
use std::os::fd::AsRawFd;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use rustix::fs::{AtFlags, CWD, Mode, OFlags};

const BUFFER_BYTES: usize = 1 << 16;

/// Whether a report on standard output is coloured. As in Node, `FORCE_COLOR` outranks `NO_COLOR`.
pub fn colour_wanted() -> bool {
    if let Some(forced) = env::var_os("FORCE_COLOR") {
        return forced != "0" && forced != "false";
    }
    let refused = env::var_os("NO_COLOR").is_some_and(|value| !value.is_empty());
    let dumb = env::var_os("TERM").is_some_and(|terminal| terminal == "dumb");
    !refused && !dumb && io::stdout().is_terminal()
}

/// Writes a report to standard output. A reader that leaves early, as `head` does, is not an error.
pub fn print(report: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    let mut out = BufWriter::with_capacity(BUFFER_BYTES, io::stdout().lock());
    match report(&mut out).and_then(|()| out.flush()) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        result => result,
    }
}

/// Writes a file whole or not at all: a failure or an interruption leaves what was there before.
pub fn write_whole(path: &Path, contents: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    write_with_mode(path, 0o666, contents)
}

/// As [`write_whole`], for a file that only its owner may read.
pub fn write_private(path: &Path, contents: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    write_with_mode(path, 0o600, contents)
}

fn write_with_mode(path: &Path, mode: u32, contents: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    let write = || {
        if path.metadata().is_ok_and(|found| !found.is_file() && !found.is_dir()) {
            return Err(io::Error::other("it is not a regular file"));
        }
        let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
        let fill = |file: &File| {
            let mut out = BufWriter::with_capacity(BUFFER_BYTES, file);
            contents(&mut out)?;
            out.into_inner()?.sync_all()
        };
        let mut drafts = tempfile::Builder::new();
        // The draft gets a name only when it is complete, so that SIGKILL leaves none behind.
        let draft = match rustix::fs::open(folder, OFlags::TMPFILE | OFlags::WRONLY | OFlags::CLOEXEC, Mode::from(mode))
        {
            Ok(nameless) => {
                let nameless = File::from(nameless);
                fill(&nameless)?;
                let source = format!("/proc/self/fd/{}", nameless.as_raw_fd());
                let link = |name: &Path| Ok(rustix::fs::linkat(CWD, &source, CWD, name, AtFlags::SYMLINK_FOLLOW)?);
                drafts.make_in(folder, link)?.into_temp_path()
            }
            // Not every file system has such files.
            Err(_) => {
                let named = drafts.permissions(Permissions::from_mode(mode)).tempfile_in(folder)?;
                fill(named.as_file()).map(|()| named.into_temp_path())?
            }
        };
        draft.persist(path)?;
        Ok(())
    };
    write().map_err(|error| io::Error::other(format!("cannot write {}: {}", path.display(), cause(&error))))
}

/// The error without the draft's name, which would mean nothing to the user.
fn cause(error: &io::Error) -> String {
    match error.kind() {
        io::ErrorKind::Other => error.to_string(),
        kind => kind.to_string(),
    }
}
