//! The beginning and the end of a sealed run.

use std::fs::DirBuilder;
use std::io;
use std::os::unix::fs::DirBuilderExt;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, OnceLock};

use crate::janitor::{self, Janitor};
use crate::layer::{self, Layer};
use crate::{lock, random, sockets};

/// The `TMPDIR` of a sealed run. It exists in the layer only.
const TEMPORARY_FOLDER: &str = "/tmp/minode-sealed/tmp";

static RULES: OnceLock<Seal> = OnceLock::new();
/// Clears up after a run that may have children.
static JANITOR: Mutex<Option<Janitor>> = Mutex::new(None);

/// The rules of a sealed run.
#[derive(Clone, Debug, Default)]
pub struct Seal {
    /// It may start programs, and signal other processes.
    pub allow_child: bool,
    /// It may reach peers outside the script.
    pub allow_net: bool,
    /// Its standard streams count as files, as those of an explored run are, whatever they really are.
    pub has_files_for_streams: bool,
    /// The folder in which [`finish`] saves what the run wrote.
    pub keep: Option<PathBuf>,
}

impl Seal {
    /// Whether other processes may take part. Ports are then real, and real files may change during the run.
    pub fn is_open(&self) -> bool {
        self.allow_child || self.allow_net
    }
}

/// The rules, if this run is sealed.
#[inline]
pub fn rules() -> Option<&'static Seal> {
    RULES.get()
}

/// Whether this run is sealed.
#[inline]
pub fn is_sealed() -> bool {
    rules().is_some()
}

/// Seals this process for good. It must have one thread.
pub fn seal(mut rules: Seal) -> io::Result<()> {
    rules.keep = rules.keep.as_deref().map(empty_folder).transpose()?;
    let shared = rules.allow_child.then(shared_folder).transpose()?;
    let mut layer = Layer::new(rules.is_open())?;
    match &shared {
        Some(folder) => layer.share(folder)?,
        None => layer.plant(Path::new(TEMPORARY_FOLDER))?,
    }
    // SAFETY: the process has one thread.
    unsafe { std::env::set_var("TMPDIR", shared.as_deref().unwrap_or(Path::new(TEMPORARY_FOLDER))) };
    RULES.set(rules).map_err(|_| io::Error::other("it is sealed already"))?;
    layer::install(layer);
    random::begin();
    Ok(())
}

/// Makes the folder for `--keep`, and refuses one in which something could be overwritten.
fn empty_folder(folder: &Path) -> io::Result<PathBuf> {
    let prepare = || {
        std::fs::create_dir_all(folder)?;
        match folder.read_dir()?.next() {
            Some(_) => Err(io::Error::other("it is not empty")),
            None => folder.canonicalize(),
        }
    };
    prepare().map_err(|error| io::Error::other(format!("cannot keep files in {}: {error}", folder.display())))
}

/// A real temporary folder, for the script and its children. Runs that follow each other get the same name.
fn shared_folder() -> io::Result<PathBuf> {
    *lock(&JANITOR) = Some(Janitor::hire()?);
    // Its children are in its group, unless they are detached.
    janitor::watch_process(std::process::id());
    let parent = std::env::temp_dir().canonicalize()?;
    for number in 0u32.. {
        let folder = parent.join(format!("minode-run-{number}"));
        match DirBuilder::new().mode(0o700).create(&folder) {
            Err(error) if error.kind() == io::ErrorKind::AlreadyExists => {}
            made => return made.map(|()| janitor::watch_folder(&folder)).map(|()| folder),
        }
    }
    Err(io::ErrorKind::AlreadyExists.into())
}

/// Ends the run, after its last job: saves what it wrote if that was asked for, and clears up after its children.
pub fn finish() -> io::Result<()> {
    let Some(rules) = rules() else { return Ok(()) };
    let kept = rules.keep.as_deref().zip(layer::current()).map_or(Ok(()), |(folder, mut layer)| {
        let failed = |error| io::Error::other(format!("cannot keep files in {}: {error}", folder.display()));
        layer.save(folder).map_err(failed)
    });
    janitor::release_process(std::process::id());
    lock(&JANITOR).take();
    kept
}

/// How many descriptors the run has for its files and sockets, if a fork could be an independent run in spite of them.
/// The layer is copied with the memory, descriptors' positions included, and sockets can be [renewed](sockets::renew).
pub fn forkable_descriptors() -> Option<usize> {
    let files = layer::current().map_or(Some(0), |layer| layer.descriptors_in_memory())?;
    rules().is_none_or(|rules| !rules.allow_child).then_some(files + sockets::renewable_descriptors()?)
}
