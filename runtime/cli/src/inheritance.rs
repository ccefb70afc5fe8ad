//! What a process inherits from its parent, put in the state that Node programs count on.

use std::ffi::{CStr, c_char, c_int};
use std::mem::MaybeUninit;
use std::ptr;

use minode_bindings::process::adopt_command_line;
use rustix::fs::{Mode, OFlags};
use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};
use rustix::stdio::{stderr, stdin, stdout};

const FIRST_OTHER_DESCRIPTOR: c_int = 3;
/// Descriptors below this are looked for even beyond a gap.
const USUAL_DESCRIPTORS: c_int = 16;
/// Linux's usual ceiling on open files, for a hard limit that is infinite.
const MOST_OPEN_FILES: u64 = 1 << 20;

/// The arguments after the program's name. That name, and the memory of them all, go to `process.title`.
///
/// # Safety
/// `argv` must point to `argc` C strings that last as long as the process, and that nothing else will use.
pub unsafe fn arguments(argc: c_int, argv: *const *mut c_char) -> Vec<String> {
    // SAFETY: the caller's promise.
    let pointers = unsafe { std::slice::from_raw_parts(argv, argc as usize) };
    let Some(&start) = pointers.first() else { return Vec::new() };
    let (mut words, mut length) = (Vec::new(), 0);
    for &pointer in pointers {
        // SAFETY: as above.
        let word = unsafe { CStr::from_ptr(pointer) };
        words.push(word.to_string_lossy().into_owned());
        if pointer == start.wrapping_add(length) {
            length += word.count_bytes() + 1;
        }
    }
    // SAFETY: these are the strings that lie side by side from the first on, as the kernel puts them all.
    adopt_command_line(words.remove(0), unsafe { std::slice::from_raw_parts_mut(start.cast(), length) });
    words
}

/// To be called first, while the process has one thread and no descriptor of its own.
pub fn settle() {
    reset_signals();
    fill_standard_streams();
    keep_descriptors_from_children();
    raise_open_file_limit();
}

/// Undoes the parent's ignoring and blocking, which children would inherit in turn. A broken pipe becomes an error.
fn reset_signals() {
    let (mut action, mut none) = (MaybeUninit::<libc::sigaction>::zeroed(), MaybeUninit::zeroed());
    // SAFETY: both values are zeroed, which is valid for them, and no handler is installed.
    unsafe {
        for signal in 1..=libc::SIGSYS {
            // A handler can only be that of a preloaded library, such as a profiler, and is left alone.
            libc::sigaction(signal, ptr::null(), action.as_mut_ptr());
            if action.assume_init_ref().sa_sigaction == libc::SIG_IGN {
                libc::signal(signal, libc::SIG_DFL);
            }
        }
        libc::signal(libc::SIGPIPE, libc::SIG_IGN);
        libc::sigemptyset(none.as_mut_ptr());
        libc::pthread_sigmask(libc::SIG_SETMASK, none.as_ptr(), ptr::null_mut());
    }
}

/// Keeps files off the numbers of the standard streams.
fn fill_standard_streams() {
    for stream in [stdin(), stdout(), stderr()] {
        if rustix::io::fcntl_getfd(stream).is_err() {
            // It takes the lowest free number, for good.
            std::mem::forget(rustix::fs::open("/dev/null", OFlags::RDWR, Mode::empty()));
        }
    }
}

/// A grandchild that held the channel of a `fork` would keep its `close` event from coming.
fn keep_descriptors_from_children() {
    // SAFETY: the calls take no pointer, and only set a flag on descriptors that are open.
    unsafe {
        if libc::syscall(libc::SYS_close_range, FIRST_OTHER_DESCRIPTOR, u32::MAX, libc::CLOSE_RANGE_CLOEXEC) == 0 {
            return;
        }
        // Before Linux 5.11.
        let mut fd = FIRST_OTHER_DESCRIPTOR;
        while libc::fcntl(fd, libc::F_SETFD, libc::FD_CLOEXEC) == 0 || fd < USUAL_DESCRIPTORS {
            fd += 1;
        }
    }
}

fn raise_open_file_limit() {
    let Rlimit { current, maximum } = getrlimit(Resource::Nofile);
    let wanted = maximum.unwrap_or(MOST_OPEN_FILES);
    if current.is_some_and(|current| current < wanted) {
        // A refusal leaves the limit that the user chose.
        let _ = setrlimit(Resource::Nofile, Rlimit { current: Some(wanted), maximum });
    }
}
