//! From a value to bytes.

use boa_engine::builtins::proxy::Proxy;
use boa_engine::object::builtins::{JsArrayBuffer, JsSharedArrayBuffer};
use boa_engine::property::PropertyKey;
use boa_engine::string::JsStrVariant;
use boa_engine::value::JsVariant;
use boa_engine::{Context, JsBigInt, JsError, JsNativeError, JsObject, JsResult, JsString, JsValue, js_string};
use minode_engine::{Listing, Properties};
use rustc_hash::FxHashMap;

use super::stepwise::Session;
use super::transfer::{DETACHED_BUFFER, List, growth_limit};
use super::wire::{BUFFER_INDEX, ERRORS, HEADER, MAX_DEPTH, REGEXP_FLAGS, VIEWS, tag};
use super::{Marks, Message, clone_error, marks, too_deep};
use crate::bytes::{Bytes, is_buffer};
use crate::inspect::kind::{self, Kind};
use crate::process::env;

const UNSUPPORTED: &str = "Cannot clone object of unsupported type.";
const NOT_LISTED: &str = "Object that needs transfer was found in message but not listed in transferList";

/// With no transfer list the bytes are for storage, and must stand alone.
pub(super) fn write(value: &JsValue, transfers: Option<&List>, context: &mut Context) -> JsResult<Message> {
    let message = Message { bytes: HEADER.to_vec(), ..Message::default() };
    let mut writer =
        Writer { message, transfers, session: None, ids: Ids::default(), depth: 0, marks: marks(), context };
    writer.value(value)?;
    Ok(writer.message)
}

/// One more value of a serializer's, with no header.
pub(super) fn write_next(value: &JsValue, session: Session<'_, Ids>, context: &mut Context) -> JsResult<Vec<u8>> {
    let (message, ids) = (Message::default(), session.objects.take());
    let mut writer =
        Writer { message, transfers: None, session: Some(&session), ids, depth: 0, marks: marks(), context };
    let written = writer.value(value);
    session.objects.replace(writer.ids);
    written.map(|()| writer.message.bytes)
}

/// The objects written so far, by their order, which is how a second mention names them.
pub(super) type Ids = FxHashMap<JsObject, usize>;

struct Writer<'a> {
    message: Message,
    transfers: Option<&'a List>,
    session: Option<&'a Session<'a, Ids>>,
    ids: Ids,
    depth: usize,
    marks: Marks,
    context: &'a mut Context,
}

impl Writer<'_> {
    fn byte(&mut self, byte: u8) {
        self.message.bytes.push(byte);
    }

    fn count(&mut self, mut count: usize) {
        while count >= 0x80 {
            self.byte(count as u8 | 0x80);
            count >>= 7;
        }
        self.byte(count as u8);
    }

    fn tagged(&mut self, tag: u8, count: usize) {
        self.byte(tag);
        self.count(count);
    }

    fn double(&mut self, tag: u8, number: f64) {
        self.byte(tag);
        self.message.bytes.extend(number.to_le_bytes());
    }

    fn refuse(&mut self, message: &str) -> JsError {
        match self.transfers {
            Some(_) => clone_error(message, self.context),
            None if self.session.is_some() => {
                self.ask("refusal", JsString::from(message).into()).map_or_else(|thrown| thrown, JsError::from_opaque)
            }
            None => JsNativeError::error().with_message(message.to_owned()).into(),
        }
    }

    /// Asks the program, which may write values of its own meanwhile. Without a serializer the answer is undefined.
    fn ask(&mut self, method: &str, argument: JsValue) -> JsResult<JsValue> {
        let Some(session) = self.session else { return Ok(JsValue::undefined()) };
        session.objects.replace(std::mem::take(&mut self.ids));
        let answer = minode_host::call_method(session.program, method.into(), &[argument], self.context);
        self.ids = session.objects.take();
        answer
    }

    fn value(&mut self, value: &JsValue) -> JsResult<()> {
        match value.variant() {
            JsVariant::Undefined => self.byte(tag::UNDEFINED),
            JsVariant::Null => self.byte(tag::NULL),
            JsVariant::Boolean(truth) => self.byte(if truth { tag::TRUE } else { tag::FALSE }),
            JsVariant::Integer32(number) => self.number(number.into()),
            JsVariant::Float64(number) => self.number(number),
            JsVariant::BigInt(number) => self.bigint(tag::BIGINT, &number),
            JsVariant::String(text) => self.string(&text),
            JsVariant::Symbol(symbol) => {
                return Err(
                    self.refuse(&format!("{} could not be cloned.", symbol.descriptive_string().display_lossy()))
                );
            }
            JsVariant::Object(object) => {
                self.depth += 1;
                if self.depth > MAX_DEPTH {
                    return Err(too_deep());
                }
                self.object(&object)?;
                self.depth -= 1;
            }
        }
        Ok(())
    }

    fn number(&mut self, number: f64) {
        let integer = number as i32;
        if f64::from(integer).to_bits() == number.to_bits() {
            self.tagged(tag::INT32, ((integer << 1) ^ (integer >> 31)) as u32 as usize);
        } else {
            self.double(tag::DOUBLE, number);
        }
    }

    fn bigint(&mut self, tag: u8, number: &JsBigInt) {
        let mut bytes = number.as_inner().to_bytes_le().1;
        bytes.resize(if number.is_zero() { 0 } else { bytes.len().next_multiple_of(8) }, 0);
        self.tagged(tag, bytes.len() << 1 | usize::from(number.to_f64() < 0.0));
        self.message.bytes.extend(bytes);
    }

    fn string(&mut self, text: &JsString) {
        match text.as_str().variant() {
            JsStrVariant::Latin1(bytes) => {
                self.tagged(tag::LATIN1, bytes.len());
                self.message.bytes.extend(bytes);
            }
            JsStrVariant::Utf16(units) => {
                self.tagged(tag::UTF16, units.len() * 2);
                self.message.bytes.extend(units.iter().flat_map(|unit| unit.to_le_bytes()));
            }
        }
    }

    fn object(&mut self, object: &JsObject) -> JsResult<()> {
        if let Some(&id) = self.ids.get(object) {
            self.tagged(tag::REFERENCE, id);
            return Ok(());
        }
        let kind = Kind::of(object, self.context);
        if matches!(kind, Kind::Typed(_) | Kind::DataView) {
            return self.view(object, kind);
        }
        self.ids.insert(object.clone(), self.ids.len());
        if object.is::<Proxy>() {
            return if env::is_env(object) { self.plain(object) } else { Err(self.uncloneable(object, kind)?) };
        }
        if matches!(kind, Kind::Plain | Kind::Error) && self.library_object(object)? {
            return Ok(());
        }
        match kind {
            Kind::Plain if object.is_ordinary() => return self.plain(object),
            Kind::Plain => return Err(self.refuse(UNSUPPORTED)),
            Kind::Array => return self.array(object),
            Kind::Error => return self.error(object),
            Kind::RegExp => return self.regexp(object),
            Kind::ArrayBuffer => return self.buffer(object),
            Kind::Map => {
                let entries = minode_engine::map_entries(object).into_iter().flatten();
                return self.collection([tag::MAP, tag::MAP_END], entries.flat_map(<[JsValue; 2]>::from).collect());
            }
            Kind::Set => {
                return self
                    .collection([tag::SET, tag::SET_END], minode_engine::set_values(object).unwrap_or_default());
            }
            Kind::Date => {
                let time = kind::date_value(object, self.context)?;
                self.double(tag::DATE, time);
            }
            Kind::Boxed(name) if name != "Symbol" => self.boxed(&kind::unbox(object)),
            Kind::SharedArrayBuffer if self.transfers.is_some() => {
                let note = minode_loop::Note::SeesThreads("memory shared between threads");
                minode_host::host().event_loop().schedule().note(note);
                self.tagged(tag::SHARED_BUFFER, self.message.shared.len());
                self.message.shared.push(JsSharedArrayBuffer::from_object(object.clone())?.inner());
            }
            _ => return Err(self.uncloneable(object, kind)?),
        }
        Ok(())
    }

    fn uncloneable(&mut self, object: &JsObject, kind: Kind) -> JsResult<JsError> {
        let shown = match kind {
            Kind::Function => minode_engine::function_source(object, self.context)?.to_std_string_lossy(),
            other => format!("#<{}>", other.name()),
        };
        Ok(self.refuse(&format!("{shown} could not be cloned.")))
    }

    fn boxed(&mut self, primitive: &JsValue) {
        match primitive.variant() {
            JsVariant::Boolean(truth) => self.byte(if truth { tag::TRUE_OBJECT } else { tag::FALSE_OBJECT }),
            JsVariant::BigInt(number) => self.bigint(tag::BIGINT_OBJECT, &number),
            JsVariant::String(text) => {
                self.byte(tag::STRING_OBJECT);
                self.string(&text);
            }
            _ => self.double(tag::NUMBER_OBJECT, primitive.as_number().unwrap_or(f64::NAN)),
        }
    }

    /// Writes `object` if it is a port or belongs to a js-lib class that can be cloned, and tells whether it did.
    fn library_object(&mut self, object: &JsObject) -> JsResult<bool> {
        let Some(transfers) = self.transfers else { return Ok(false) };
        if object.has_own_property(self.marks.uncloneable.clone(), self.context)? {
            return Err(self.refuse(UNSUPPORTED));
        }
        if object.prototype() == Some(self.context.intrinsics().constructors().object().prototype()) {
            return Ok(false);
        }
        if let Some(index) = transfers.ports.get_index_of(object) {
            self.tagged(tag::PORT, index);
            return Ok(true);
        }
        let description = if let Some(description) = transfers.others.get(object) {
            description.clone()
        } else if let Some(describe) = object.get(self.marks.clone.clone(), self.context)?.as_callable() {
            let description = describe.call(&object.clone().into(), &[], self.context)?.as_object();
            let Some(description) = description else { return Ok(false) };
            description
        } else if object.has_property(self.marks.port.clone(), self.context)?
            || object.has_property(self.marks.transfer.clone(), self.context)?
        {
            return Err(self.refuse(NOT_LISTED));
        } else {
            return Ok(false);
        };
        self.byte(tag::LIBRARY_OBJECT);
        self.element(&description, 0)?;
        self.element(&description, 1).map(|()| true)
    }

    fn element(&mut self, array: &JsObject, index: u32) -> JsResult<()> {
        let value = array.element(index, self.context)?;
        self.value(&value)
    }

    /// Writes those of the listed properties that are still enumerable when their turn comes, the end tag, and their number.
    fn properties(&mut self, object: &JsObject, listing: &Listing, end: u8) -> JsResult<()> {
        let mut written = 0;
        for field in listing.fields() {
            let name = match &field.key {
                PropertyKey::String(name) => JsValue::from(name.clone()),
                PropertyKey::Index(index) => index.get().into(),
                PropertyKey::Symbol(_) => continue,
            };
            if listing.is_enumerable(field, object, self.context)? {
                self.value(&name)?;
                let value = listing.read(field, object, self.context)?;
                self.value(&value)?;
                written += 1;
            }
        }
        self.tagged(end, written);
        Ok(())
    }

    fn plain(&mut self, object: &JsObject) -> JsResult<()> {
        self.byte(tag::OBJECT);
        let listing = Listing::of(object, self.context)?;
        self.properties(object, &listing, tag::OBJECT_END)
    }

    fn array(&mut self, array: &JsObject) -> JsResult<()> {
        let length = array.read(js_string!("length"), self.context)?.to_u32(self.context)?;
        let is_dense = array.borrow().properties().index_property_keys().len() == length as usize;
        if is_dense {
            self.tagged(tag::DENSE_ARRAY, length as usize);
            (0..length).try_for_each(|index| self.element(array, index))?;
            self.properties(array, &Listing::named(array), tag::DENSE_ARRAY_END)?;
        } else {
            self.tagged(tag::SPARSE_ARRAY, length as usize);
            let listing = Listing::of(array, self.context)?;
            self.properties(array, &listing, tag::SPARSE_ARRAY_END)?;
        }
        self.count(length as usize);
        Ok(())
    }

    fn collection(&mut self, [start, end]: [u8; 2], items: Vec<JsValue>) -> JsResult<()> {
        self.byte(start);
        items.iter().try_for_each(|item| self.value(item))?;
        self.tagged(end, items.len());
        Ok(())
    }

    fn regexp(&mut self, regexp: &JsObject) -> JsResult<()> {
        let (source, flags) = minode_engine::regexp_parts(regexp, self.context).unwrap_or_default();
        self.byte(tag::REGEXP);
        self.string(&source);
        self.count(
            flags.to_std_string_lossy().chars().filter_map(|flag| REGEXP_FLAGS.find(flag)).map(|bit| 1 << bit).sum(),
        );
        Ok(())
    }

    fn error(&mut self, error: &JsObject) -> JsResult<()> {
        self.byte(tag::ERROR);
        let name = error.read(js_string!("name"), self.context)?.to_string(self.context)?;
        self.message.bytes.extend(ERRORS.iter().find(|class| name == class.name).map(|class| class.tag));
        if let Some(message) = self.own_value(error, js_string!("message"))? {
            let message = message.to_string(self.context)?;
            self.byte(tag::ERROR_MESSAGE);
            self.string(&message);
        }
        if let Some(stack) = error.read(js_string!("stack"), self.context)?.as_string() {
            self.byte(tag::ERROR_STACK);
            self.string(&stack);
        }
        if let Some(cause) = self.own_value(error, js_string!("cause"))? {
            self.byte(tag::ERROR_CAUSE);
            self.value(&cause)?;
        }
        self.byte(tag::ERROR_END);
        Ok(())
    }

    fn own_value(&mut self, object: &JsObject, name: JsString) -> JsResult<Option<JsValue>> {
        Ok(kind::own_property(object, &name.into(), self.context)?.and_then(|property| property.value().cloned()))
    }

    fn buffer(&mut self, object: &JsObject) -> JsResult<()> {
        if let Some(index) = self.transfers.and_then(|list| list.buffers.get_index_of(object)) {
            self.tagged(tag::MOVED_BUFFER, index);
            return Ok(());
        }
        if let Some(id) = self.ask("transferId", object.clone().into())?.as_number() {
            self.tagged(tag::MOVED_BUFFER, id as usize);
            return Ok(());
        }
        let limit = growth_limit(object, self.context)?;
        let buffer = JsArrayBuffer::from_object(object.clone())?;
        let Some(data) = buffer.data() else { return Err(self.refuse(DETACHED_BUFFER)) };
        self.tagged(if limit.is_some() { tag::RESIZABLE_BUFFER } else { tag::BUFFER }, data.len());
        limit.into_iter().for_each(|limit| self.count(limit as usize));
        self.message.bytes.extend_from_slice(&data);
        Ok(())
    }

    fn view(&mut self, view: &JsObject, kind: Kind) -> JsResult<()> {
        let value = JsValue::from(view.clone());
        let Some(bytes) = Bytes::from_view(&value, self.context) else { return Err(self.refuse(DETACHED_BUFFER)) };
        let index = VIEWS.iter().position(|class| class.name == kind.name()).unwrap_or(BUFFER_INDEX);
        if self.ask("isHostObject", value.clone())?.to_boolean() {
            self.ids.insert(view.clone(), self.ids.len());
            let written = self.ask("hostBytes", value)?;
            self.byte(tag::STORED_VIEW);
            self.message.bytes.extend(Bytes::from_view(&written, self.context).iter().flat_map(Bytes::to_vec));
            return Ok(());
        }
        if self.transfers.is_some() || self.session.is_some() {
            self.object(bytes.store())?;
            self.message.bytes.extend([tag::VIEW, VIEWS[index].tag]);
            // The last is V8's flags, none of which is set for a view of fixed length.
            [bytes.offset(), bytes.len(), 0].into_iter().for_each(|count| self.count(count));
        } else {
            self.tagged(tag::STORED_VIEW, if is_buffer(&value) { BUFFER_INDEX } else { index });
            self.count(bytes.len());
            self.message.bytes.extend_from_slice(bytes.read(self.context));
        }
        self.ids.insert(view.clone(), self.ids.len());
        Ok(())
    }
}
