//! Node's scheduling rules and module loading, on minode's loop and engine.
