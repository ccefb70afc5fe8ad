//! Huge pages, which are Linux's own. They make a large block much cheaper to fill, and a small heap twice its size.

use std::sync::Once;

const HUGE_PAGE: usize = 2 << 20;

/// A block of this size holds at least one whole huge page.
const LEAST_BLOCK: usize = 2 * HUGE_PAGE;

/// Lifts the ban that the allocator puts on huge pages at start-up, which children would otherwise inherit.
pub fn allow() {
    static ALLOWED: Once = Once::new();
    // A kernel without huge pages refuses.
    ALLOWED.call_once(|| _ = rustix::thread::disable_transparent_huge_pages(false));
}

/// Asks for huge pages under a block that has just been allocated.
pub fn advise(block: *mut u8, len: usize) {
    if len < LEAST_BLOCK {
        return;
    }
    allow();
    let lead = block.align_offset(HUGE_PAGE);
    let whole_pages = (len - lead) / HUGE_PAGE * HUGE_PAGE;
    // SAFETY: this advice changes the contents of no memory.
    let _ =
        unsafe { rustix::mm::madvise(block.wrapping_add(lead).cast(), whole_pages, rustix::mm::Advice::LinuxHugepage) };
}
