//! V8's format for serialised values, version 15, so that Node can read what `v8.serialize` writes and the reverse.

use boa_engine::JsObject;
use boa_engine::context::intrinsics::{StandardConstructor, StandardConstructors};

pub(super) const HEADER: [u8; 2] = [0xFF, 15];

/// Both directions recurse, and refuse values nested deeper than this.
pub(super) const MAX_DEPTH: usize = 10_000;

/// The byte that each value starts with.
pub(super) mod tag {
    pub const PADDING: u8 = 0;
    pub const HOLE: u8 = b'-';
    pub const UNDEFINED: u8 = b'_';
    pub const NULL: u8 = b'0';
    pub const TRUE: u8 = b'T';
    pub const FALSE: u8 = b'F';
    pub const INT32: u8 = b'I';
    pub const UINT32: u8 = b'U';
    pub const DOUBLE: u8 = b'N';
    pub const BIGINT: u8 = b'Z';
    pub const UTF8: u8 = b'S';
    pub const LATIN1: u8 = b'"';
    pub const UTF16: u8 = b'c';
    pub const REFERENCE: u8 = b'^';
    pub const OBJECT: u8 = b'o';
    pub const OBJECT_END: u8 = b'{';
    pub const SPARSE_ARRAY: u8 = b'a';
    pub const SPARSE_ARRAY_END: u8 = b'@';
    pub const DENSE_ARRAY: u8 = b'A';
    pub const DENSE_ARRAY_END: u8 = b'$';
    pub const DATE: u8 = b'D';
    pub const TRUE_OBJECT: u8 = b'y';
    pub const FALSE_OBJECT: u8 = b'x';
    pub const NUMBER_OBJECT: u8 = b'n';
    pub const BIGINT_OBJECT: u8 = b'z';
    pub const STRING_OBJECT: u8 = b's';
    pub const REGEXP: u8 = b'R';
    pub const MAP: u8 = b';';
    pub const MAP_END: u8 = b':';
    pub const SET: u8 = b'\'';
    pub const SET_END: u8 = b',';
    pub const BUFFER: u8 = b'B';
    pub const RESIZABLE_BUFFER: u8 = b'~';
    pub const MOVED_BUFFER: u8 = b't';
    pub const SHARED_BUFFER: u8 = b'u';
    pub const VIEW: u8 = b'V';
    pub const ERROR: u8 = b'r';
    pub const ERROR_MESSAGE: u8 = b'm';
    pub const ERROR_STACK: u8 = b's';
    pub const ERROR_CAUSE: u8 = b'c';
    pub const ERROR_END: u8 = b'.';
    /// A view with a copy of its own bytes alone, as Node stores one.
    pub const STORED_VIEW: u8 = b'\\';
    /// Ours, for messages only: a port, and an object that a js-lib file revives.
    pub const PORT: u8 = b'P';
    pub const LIBRARY_OBJECT: u8 = b'L';
}

type Intrinsic = fn(&StandardConstructors) -> &StandardConstructor;

/// A class that is stored as one byte.
pub(super) struct Class {
    pub name: &'static str,
    pub tag: u8,
    intrinsic: Intrinsic,
}

impl Class {
    pub fn constructor(&self, context: &boa_engine::Context) -> JsObject {
        (self.intrinsic)(context.intrinsics().constructors()).constructor()
    }
}

const fn class(name: &'static str, tag: u8, intrinsic: Intrinsic) -> Class {
    Class { name, tag, intrinsic }
}

/// The place of `Buffer` in [`VIEWS`].
pub(super) const BUFFER_INDEX: usize = 10;

/// In the order by which Node numbers a stored view.
pub(super) const VIEWS: [Class; 14] = [
    class("Int8Array", b'b', StandardConstructors::typed_int8_array),
    class("Uint8Array", b'B', StandardConstructors::typed_uint8_array),
    class("Uint8ClampedArray", b'C', StandardConstructors::typed_uint8clamped_array),
    class("Int16Array", b'w', StandardConstructors::typed_int16_array),
    class("Uint16Array", b'W', StandardConstructors::typed_uint16_array),
    class("Int32Array", b'd', StandardConstructors::typed_int32_array),
    class("Uint32Array", b'D', StandardConstructors::typed_uint32_array),
    class("Float32Array", b'f', StandardConstructors::typed_float32_array),
    class("Float64Array", b'F', StandardConstructors::typed_float64_array),
    class("DataView", b'?', StandardConstructors::data_view),
    class("Buffer", b'B', StandardConstructors::typed_uint8_array),
    class("BigInt64Array", b'q', StandardConstructors::typed_bigint64_array),
    class("BigUint64Array", b'Q', StandardConstructors::typed_biguint64_array),
    class("Float16Array", b'h', StandardConstructors::typed_float16_array),
];

/// The errors that keep their class. Any other becomes an `Error`.
pub(super) const ERRORS: [Class; 6] = [
    class("EvalError", b'E', StandardConstructors::eval_error),
    class("RangeError", b'R', StandardConstructors::range_error),
    class("ReferenceError", b'F', StandardConstructors::reference_error),
    class("SyntaxError", b'S', StandardConstructors::syntax_error),
    class("TypeError", b'T', StandardConstructors::type_error),
    class("URIError", b'U', StandardConstructors::uri_error),
];

/// The flags of a regular expression, lowest bit first.
pub(super) const REGEXP_FLAGS: &str = "gimyusldv";
