//! The Boa JavaScript engine, made to give V8's answers.
//!
//! Scripts whose name starts with `node:` are minode's own library; everything else is user code.

mod calls;
mod compile;
mod errors;
mod memory;
mod realm;
mod zone;

pub use calls::{call, is_termination, on_big_stack, termination};
pub use compile::{compile_function, compile_module, compile_script};
pub use errors::{UserPosition, error_frame, error_value, new_error, set_stack_name, user_position};
pub use memory::{collect_if_due, note_allocation};
pub use realm::{build_context, create_realm};
pub use zone::{set_time_zone, zone_offset_seconds};
