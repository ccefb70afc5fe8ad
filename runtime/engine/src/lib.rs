//! The Boa JavaScript engine, made to give V8's answers.
//!
//! Boa itself is unmodified. Its faults are worked around in two ways: `rewrite` edits source text before Boa sees
//! it, and `builtins` replaces functions of each realm. `docs/engine-internals.md` lists them.
//!
//! Scripts whose name starts with `node:` are minode's own library; everything else is user code.

mod brake;
mod builtins;
mod calls;
mod compile;
mod compiled;
mod delegation;
mod errors;
mod headroom;
mod helpers;
mod inline_caches;
mod later_globals;
mod memory;
mod objects;
mod on_demand;
mod patch;
mod private_fields;
mod probes;
mod properties;
mod realm;
mod rewrite;
mod sampling;
mod source;
mod stalls;
mod tables;
mod text;
mod views;
mod waits;
mod zone;

pub use brake::Brake;
pub use builtins::append::append_text;
pub use builtins::collections::{
    IteratorPreview, is_map, is_set, iterator_preview, map_entries, map_set, new_map, new_set, set_add, set_values,
};
pub use builtins::function::{function_source, is_class};
pub use builtins::json::parse_json;
pub use builtins::regexp::regexp_parts;
pub use builtins::symbol::symbol_for;
pub use calls::{Callable, call, catch_panic, is_termination, on_big_stack, termination};
pub use compile::{
    check_syntax, compile_function, compile_function_at, compile_module, compile_module_at, compile_script,
    compile_script_at, compile_whole, count_steps, mark_positions, set_interrupt_flag,
};
pub use errors::{
    CallSite, MappedPosition, StackMapper, UserPosition, add_awaiting_frames, call_sites, error_frame, error_value,
    is_awaiting, is_in_user_code, new_error, polish_error, polish_outcome, set_stack_mapper, set_stack_name,
    source_line, user_position,
};
pub use headroom::make_room;
pub use helpers::steps;
pub use memory::{Metered, allocated_bytes, collect_if_due, note_allocation, notice_collection};
pub use objects::{hide_accessor, proxy_parts, shorten_calls};
pub use patch::own_value;
pub use private_fields::modules::detach_imports;
pub use private_fields::reactions::fulfilled_promise;
pub use private_fields::vm::running_promise;
pub use private_fields::{set_detach_key, shared_memory, wrap_body};
pub use probes::{FrameMark, Probes, Suspension, UserFunction, intercept, set_probes, suspension};
pub use properties::{Field, Key, Listing, Properties, dense_element, intern, iterator_result, record};
pub use realm::{build_context, create_realm};
pub use sampling::{Pace, SampledCall, StackReader};
pub use source::{
    CommonJsExports, ImportRequest, ImportStatement, ImportedName, ModuleOutline, Origin, commonjs_exports,
    has_module_syntax, is_incomplete, is_module_text, module_outline, source_name, wrap_top_level_await,
};
pub use stalls::{note_handler, stalled_modules};
pub use text::substring;
pub use views::{extent_of, new_byte_view, new_store, window_of};
pub use waits::{Dependent, FunctionCode, FunctionOrigin, Suspended, dependents_of};
pub use zone::{set_time_zone, zone_offset_seconds};
