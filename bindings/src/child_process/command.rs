//! Starting a program with the descriptors that it is to have.

use std::io;
use std::os::fd::{AsFd, AsRawFd, BorrowedFd, OwnedFd, RawFd};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{self, Child, Stdio};

use boa_engine::value::TryFromJs;
use boa_engine::{Context, JsResult, JsString, JsValue};
use minode_host::errors::OrThrow;
use minode_host::{Text, host};
use minode_world::{files, janitor};
use rustix::fs::Access;
use rustix::io::{fcntl_dupfd_cloexec, ioctl_fionbio};
use rustix::net::{AddressFamily, SocketFlags, SocketType, socketpair};

use crate::net::kind;

/// What a slot holds in place of a descriptor of ours.
pub(super) const IGNORE: RawFd = -1;
pub(super) const PIPE: RawFd = -2;

/// A checked command from js-lib.
pub(super) struct Command {
    file: String,
    /// From `argv[0]` on.
    args: Vec<String>,
    /// Each `NAME=value`; without them the child inherits the environment.
    env: Option<Vec<String>>,
    cwd: Option<String>,
    detached: bool,
    uid: Option<i32>,
    gid: Option<i32>,
}

impl TryFromJs for Command {
    fn try_from_js(value: &JsValue, context: &mut Context) -> JsResult<Self> {
        fn field<T: TryFromJs>(command: &JsValue, name: &str, context: &mut Context) -> JsResult<Option<T>> {
            let value = command.to_object(context)?.get(JsString::from(name), context)?;
            if value.is_null_or_undefined() { Ok(None) } else { value.try_js_into(context).map(Some) }
        }
        let texts = |texts: Vec<Text>| texts.into_iter().map(|text| text.0).collect();
        Ok(Self {
            file: field::<Text>(value, "file", context)?.map(|file| file.0).unwrap_or_default(),
            args: field(value, "args", context)?.map(texts).unwrap_or_default(),
            env: field(value, "envPairs", context)?.map(texts),
            cwd: field::<Text>(value, "cwd", context)?.map(|cwd| cwd.0).filter(|cwd| !cwd.is_empty()),
            detached: field::<JsValue>(value, "detached", context)?.is_some_and(|flag| flag.to_boolean()),
            uid: field(value, "uid", context)?,
            gid: field(value, "gid", context)?,
        })
    }
}

/// One entry for each of the child's descriptors.
pub(super) type Ends = Vec<Option<OwnedFd>>;

/// Opens what the slots ask for. Returns our ends of the pipes, and everything that the child is to get.
pub(super) fn open_slots(slots: &[RawFd]) -> io::Result<(Ends, Ends)> {
    // The child's ends lie above its own numbers, so that moving one into place never overwrites another.
    let lift = |fd: BorrowedFd<'_>| fcntl_dupfd_cloexec(fd, slots.len() as RawFd);
    let open = |&slot: &RawFd| match slot {
        IGNORE => Ok((None, None)),
        PIPE => {
            let (ours, theirs) = socketpair(AddressFamily::UNIX, SocketType::STREAM, SocketFlags::CLOEXEC, None)?;
            ioctl_fionbio(&ours, true)?;
            Ok((Some(ours), Some(lift(theirs.as_fd())?)))
        }
        fd => {
            files::Descriptor(fd).lend()?;
            Ok((None, Some(lift(kind::borrow(fd))?)))
        }
    };
    slots.iter().map(open).collect()
}

impl Command {
    /// Throws if this run may not start programs.
    pub(super) fn permit(&self, context: &mut Context) -> JsResult<()> {
        crate::guard::start_program(&self.file).or_throw(context)
    }

    /// Starts the child, and closes `ends` here.
    pub(super) fn start(&self, ends: Ends) -> io::Result<Child> {
        host().event_loop().note_outside("a child process");
        let program = self.find_program();
        let arg0 = self.args.first().unwrap_or(&self.file);
        let mut command = self.prepare(&program, &ends)?;
        // `std` reports a failed exec through a pipe, which must not land on a number that the child replaces.
        let _reserved = reserve_numbers(&ends)?;
        minode_loop::allow_huge_pages();
        let child = match command.arg0(arg0).args(self.args.iter().skip(1)).spawn() {
            // A script without a `#!` line is the shell's.
            Err(error) if error.raw_os_error() == Some(libc::ENOEXEC) => {
                self.prepare(Path::new("/bin/sh"), &ends)?.arg(program).args(self.args.iter().skip(1)).spawn()
            }
            result => result,
        }?;
        janitor::watch_process(child.id());
        Ok(child)
    }

    /// Given a path, `std` can start the child without copying this process. A bare name is left to fail by itself.
    fn find_program(&self) -> PathBuf {
        let search =
            self.env.iter().flatten().find_map(|pair| pair.strip_prefix("PATH=")).filter(|_| !self.file.contains('/'));
        let folders = search.into_iter().flat_map(std::env::split_paths).take_while(|folder| folder.is_absolute());
        let is_program = |path: &PathBuf| rustix::fs::access(path, Access::EXEC_OK).is_ok() && path.is_file();
        folders.map(|folder| folder.join(&self.file)).find(is_program).unwrap_or_else(|| PathBuf::from(&self.file))
    }

    fn prepare(&self, program: &Path, ends: &Ends) -> io::Result<process::Command> {
        let mut command = process::Command::new(program);
        if let Some(pairs) = &self.env {
            command.env_clear().envs(pairs.iter().filter_map(|pair| pair.split_once('=')));
        }
        if minode_world::is_sealed() {
            // The run's working folder is not the kernel's.
            command.current_dir(files::absolute(self.cwd.as_deref().unwrap_or(".").as_ref())?);
        } else if let Some(cwd) = &self.cwd {
            command.current_dir(cwd);
        }
        command.stdin(standard(ends, 0)?).stdout(standard(ends, 1)?).stderr(standard(ends, 2)?);
        let extra = (0..).zip(ends).skip(3).filter_map(|(number, end)| Some((end.as_ref()?.as_raw_fd(), number)));
        let setup = Setup { moves: extra.collect(), detached: self.detached, uid: self.uid, gid: self.gid };
        if setup != Setup::default() {
            // SAFETY: `finish` makes system calls only, and allocates nothing.
            unsafe { command.pre_exec(move || setup.finish()) };
        }
        Ok(command)
    }
}

/// Programs expect their standard descriptors to block.
fn standard(ends: &Ends, number: usize) -> io::Result<Stdio> {
    let Some(Some(end)) = ends.get(number) else { return Ok(Stdio::null()) };
    ioctl_fionbio(end, false)?;
    Ok(end.try_clone()?.into())
}

/// Takes the free numbers below the count of `ends`.
fn reserve_numbers(ends: &Ends) -> io::Result<Vec<OwnedFd>> {
    let mut reserved = Vec::new();
    let Some(any) = ends.iter().skip(3).flatten().next() else { return Ok(reserved) };
    loop {
        let copy = fcntl_dupfd_cloexec(any, 0)?;
        if copy.as_raw_fd() as usize >= ends.len() {
            return Ok(reserved);
        }
        reserved.push(copy);
    }
}

/// What `std` cannot do for a child, or would do in another order than libuv.
#[derive(Default, PartialEq)]
struct Setup {
    /// The descriptors beyond the standard three, each with the number that it is to have.
    moves: Vec<(RawFd, RawFd)>,
    detached: bool,
    uid: Option<i32>,
    gid: Option<i32>,
}

impl Setup {
    /// Runs in the child, after `std` has changed its directory and before exec. The child has this one thread.
    fn finish(&self) -> io::Result<()> {
        let check = |status: libc::c_int| if status < 0 { Err(io::Error::last_os_error()) } else { Ok(()) };
        if self.detached {
            rustix::process::setsid()?;
        }
        for &(from, to) in &self.moves {
            // SAFETY: nothing in the child uses the descriptor that this replaces.
            check(unsafe { libc::dup2(from, to) })?;
        }
        if self.uid.or(self.gid).is_some() {
            // Only a privileged process can drop its supplementary groups, and only it has any to lose.
            let _ = rustix::thread::set_thread_groups(&[]);
        }
        // SAFETY: neither call takes a pointer.
        self.gid.map_or(Ok(()), |gid| check(unsafe { libc::setgid(gid as libc::gid_t) }))?;
        // SAFETY: as above.
        self.uid.map_or(Ok(()), |uid| check(unsafe { libc::setuid(uid as libc::uid_t) }))
    }
}

/// Sends a signal, or with 0 only checks that it could be sent. The child must not have been waited for.
pub(super) fn kill(child: &Child, signal: i32) -> io::Result<()> {
    // SAFETY: `kill` takes no pointer.
    if unsafe { libc::kill(child.id() as libc::pid_t, signal) } < 0 { Err(io::Error::last_os_error()) } else { Ok(()) }
}
