//! Not written yet.

pub(crate) fn exports(_: &mut minode_host::Exports<'_>) {}

/// Writes to standard output or standard error.
pub fn print(fd: i32, bytes: &[u8], context: &mut boa_engine::Context) -> boa_engine::JsResult<()> {
    minode_host::host().note_output(fd, bytes, context);
    let _ = rustix::io::write(if fd == 1 { rustix::stdio::stdout() } else { rustix::stdio::stderr() }, bytes);
    Ok(())
}
