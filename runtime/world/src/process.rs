//! Process ids.

use crate::rules;

/// The ids of a sealed run and of its parent. They lie above Linux's highest, so they name no real process.
const SEALED_ID: u32 = 4_200_001;
const SEALED_PARENT_ID: u32 = 4_200_000;

/// A child must be able to signal the script, so a run that may have one shows its real id.
fn hides_ids() -> bool {
    rules().is_some_and(|rules| !rules.allow_child)
}

/// This process's id, as the program sees it.
pub fn id() -> u32 {
    if hides_ids() { SEALED_ID } else { std::process::id() }
}

/// Its parent's.
pub fn parent_id() -> u32 {
    if hides_ids() { SEALED_PARENT_ID } else { std::os::unix::process::parent_id() }
}

/// The kernel's id for the process that the program calls `id`. A run without children is the whole of its group.
pub fn real_id(id: i32) -> i32 {
    match id.unsigned_abs() {
        0 | SEALED_ID if hides_ids() => std::process::id().cast_signed(),
        SEALED_PARENT_ID if hides_ids() => std::os::unix::process::parent_id().cast_signed(),
        _ => id,
    }
}

/// Whether this run may act on the process that the program calls `id`.
pub fn may_affect(id: i32) -> bool {
    !hides_ids() || real_id(id) == std::process::id().cast_signed()
}
