//! The process's environment variables, safe to change while other threads run.
//!
//! The C library reads them without a lock, in `getaddrinfo` for one, and a change may free the list under it. Waiting
//! for such a call could take minutes. So a change that comes during one is kept here, where this module's readers see
//! it, and is handed to the C library when the last such call has ended.

use std::env;
use std::ffi::OsString;
use std::sync::{Mutex, MutexGuard, PoisonError};

struct Backlog {
    /// The calls of [`while_c_reads`] that are under way.
    readers: usize,
    /// The last change to each variable since the first of them began. `None` removes it.
    changes: Vec<(String, Option<String>)>,
}

static BACKLOG: Mutex<Backlog> = Mutex::new(Backlog { readers: 0, changes: Vec::new() });

fn backlog() -> MutexGuard<'static, Backlog> {
    BACKLOG.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Backlog {
    fn apply_if_unread(&mut self) {
        if self.readers > 0 {
            return;
        }
        for (name, value) in self.changes.drain(..) {
            // SAFETY: Rust's readers take the standard library's lock. The C library's are all in `while_c_reads`,
            // and none is under way or can begin while the backlog is locked.
            unsafe {
                match value {
                    Some(value) => env::set_var(name, value),
                    None => env::remove_var(name),
                }
            }
        }
    }
}

fn text(text: OsString) -> String {
    text.to_string_lossy().into_owned()
}

/// Whether a variable can have this name.
pub fn is_valid_name(name: &str) -> bool {
    !name.is_empty() && !name.contains(['=', '\0'])
}

/// The value of one variable.
pub fn get(name: &str) -> Option<String> {
    match backlog().changes.iter().find(|(changed, _)| changed == name) {
        Some((_, value)) => value.clone(),
        None if is_valid_name(name) => env::var_os(name).map(text),
        None => None,
    }
}

/// Every variable.
pub fn all() -> Vec<(String, String)> {
    let backlog = backlog();
    let mut variables: Vec<_> = env::vars_os().map(|(name, value)| (text(name), text(value))).collect();
    for (name, value) in &backlog.changes {
        variables.retain(|(other, _)| other != name);
        variables.extend(value.clone().map(|value| (name.clone(), value)));
    }
    variables
}

/// Sets a variable, or with `None` removes it. One that the system could not hold is ignored.
pub fn put(name: &str, value: Option<&str>) {
    if !is_valid_name(name) || value.is_some_and(|value| value.contains('\0')) {
        return;
    }
    let mut backlog = backlog();
    backlog.changes.retain(|(other, _)| other != name);
    backlog.changes.push((name.to_owned(), value.map(str::to_owned)));
    backlog.apply_if_unread();
}

/// Runs `call`, in which the C library may read the environment, as its lookups of hosts and users do.
pub fn while_c_reads<T>(call: impl FnOnce() -> T) -> T {
    backlog().readers += 1;
    let result = call();
    let mut backlog = backlog();
    backlog.readers -= 1;
    backlog.apply_if_unread();
    result
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_change_waits_for_the_c_library_but_shows_at_once() {
        let [set, removed] = ["MINODE_TEST_SET", "MINODE_TEST_REMOVED"];
        put(removed, Some("old"));
        while_c_reads(|| {
            while_c_reads(|| put(set, Some("new")));
            put(removed, None);
            assert_eq!((get(set).as_deref(), get(removed)), (Some("new"), None));
            let listed: Vec<_> = all().into_iter().filter(|(name, _)| name.starts_with("MINODE_TEST_")).collect();
            assert_eq!(listed, [(set.to_owned(), "new".to_owned())]);
            assert_eq!((env::var_os(set), env::var_os(removed)), (None, Some("old".into())));
        });
        assert_eq!((env::var_os(set), env::var_os(removed)), (Some("new".into()), None));
    }
}
