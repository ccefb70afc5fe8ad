//! From bytes to a value. The bytes may be anything, since `v8.deserialize` takes them from the program.

use boa_engine::builtins::array_buffer::SharedArrayBuffer;
use boa_engine::object::builtins::{JsArray, JsArrayBuffer, JsSharedArrayBuffer};
use boa_engine::property::PropertyDescriptor;
use boa_engine::{Context, JsBigInt, JsError, JsNativeError, JsObject, JsResult, JsStr, JsString, JsValue, js_string};
use minode_engine::Properties;
use minode_host::{Exports, call_method, errors, library, new_object};

use super::stepwise::Session;
use super::wire::{BUFFER_INDEX, Class, ERRORS, HEADER, MAX_DEPTH, REGEXP_FLAGS, VIEWS, tag};
use super::{Message, too_deep};
use crate::bytes::{Bytes, new_array_buffer, new_buffer};
use crate::worker::port;

/// The oldest version of the format that differs in nothing that is read here.
const OLDEST_VERSION: u8 = 14;

fn malformed() -> JsError {
    JsNativeError::error().with_message("Unable to deserialize cloned data.").into()
}

/// Where a value is read, which decides whether js-lib may revive a part of it.
pub(super) enum Place {
    /// A message, in the realm that js-lib belongs to.
    Home,
    /// A message, in a `vm` context.
    Abroad { wrap_port: JsObject },
    /// Bytes that the program supplies, which may name no js-lib file.
    Stored,
}

pub(super) fn read(message: Message, place: Place, context: &mut Context) -> JsResult<(JsValue, Vec<JsValue>)> {
    let Message { bytes, moved, shared, ports } = message;
    let [0xFF, OLDEST_VERSION..=15, ..] = bytes[..] else {
        let message = "Unable to deserialize cloned data due to invalid or unsupported version.";
        return Err(JsNativeError::error().with_message(message).into());
    };
    let mut reader = Reader {
        rest: &bytes[HEADER.len()..],
        place,
        session: None,
        objects: Vec::new(),
        moved: Vec::new(),
        shared,
        ports: Vec::new(),
        depth: 0,
        context,
    };
    for (block, limit) in moved {
        let buffer = JsArrayBuffer::from_byte_block(block, reader.context)?;
        reader.moved.push(limit.into_iter().fold(buffer, JsArrayBuffer::with_max_byte_length).into());
    }
    for endpoint in ports {
        let id = port::open(endpoint).into();
        reader.ports.push(match &reader.place {
            Place::Abroad { wrap_port } => wrap_port.call(&JsValue::undefined(), &[id], reader.context)?,
            _ => library::worker_port::wrapPort(id, reader.context)?,
        });
    }
    Ok((reader.value()?, reader.ports))
}

/// The value of a deserializer's that starts at `position`, and the position after it.
pub(super) fn read_next(
    bytes: &[u8],
    position: usize,
    session: Session<'_, Vec<JsValue>>,
    context: &mut Context,
) -> JsResult<(JsValue, usize)> {
    let mut reader = Reader {
        rest: bytes.get(position..).ok_or_else(malformed)?,
        place: Place::Stored,
        session: Some(&session),
        objects: session.objects.take(),
        moved: Vec::new(),
        shared: Vec::new(),
        ports: Vec::new(),
        depth: 0,
        context,
    };
    let value = reader.value();
    session.objects.replace(reader.objects);
    Ok((value?, bytes.len() - reader.rest.len()))
}

struct Reader<'a> {
    rest: &'a [u8],
    place: Place,
    session: Option<&'a Session<'a, Vec<JsValue>>>,
    /// The objects read so far, in the order in which they began.
    objects: Vec<JsValue>,
    moved: Vec<JsValue>,
    shared: Vec<SharedArrayBuffer>,
    ports: Vec<JsValue>,
    depth: usize,
    context: &'a mut Context,
}

impl<'a> Reader<'a> {
    fn take(&mut self, length: usize) -> JsResult<&'a [u8]> {
        self.rest.split_off(..length).ok_or_else(malformed)
    }

    /// Asks the program, which may read values of its own meanwhile.
    fn ask(&mut self, session: &Session<'_, Vec<JsValue>>, method: &str, number: usize) -> JsResult<JsObject> {
        session.objects.replace(std::mem::take(&mut self.objects));
        let answer = call_method(session.program, method.into(), &[number.into()], self.context);
        self.objects = session.objects.take();
        answer?.as_object().ok_or_else(malformed)
    }

    /// An object that the program reads. It is told how many bytes are left, and says how many it has left.
    fn host_object(&mut self, session: &Session<'_, Vec<JsValue>>) -> JsResult<JsValue> {
        let answer = self.ask(session, "hostObject", self.rest.len())?;
        let left = answer.get(1, self.context)?.to_length(self.context)? as usize;
        self.take(self.rest.len().checked_sub(left).ok_or_else(malformed)?)?;
        answer.get(0, self.context)
    }

    fn byte(&mut self) -> JsResult<u8> {
        self.rest.split_off_first().copied().ok_or_else(malformed)
    }

    /// Takes the next byte if it is `tag`.
    fn accept(&mut self, tag: u8) -> bool {
        self.rest.strip_prefix(&[tag]).map(|rest| self.rest = rest).is_some()
    }

    fn count(&mut self) -> JsResult<usize> {
        let mut count = 0;
        for shift in (0..usize::BITS).step_by(7) {
            let byte = self.byte()?;
            count |= usize::from(byte & 0x7F) << shift;
            if byte < 0x80 {
                return Ok(count);
            }
        }
        Err(malformed())
    }

    fn counted_bytes(&mut self) -> JsResult<&'a [u8]> {
        let length = self.count()?;
        self.take(length)
    }

    fn double(&mut self) -> JsResult<JsValue> {
        Ok(f64::from_le_bytes(self.take(8)?.try_into().map_err(|_| malformed())?).into())
    }

    fn bigint(&mut self) -> JsResult<JsValue> {
        let header = self.count()?;
        let digits: String = self.take(header >> 1)?.iter().rev().map(|byte| format!("{byte:02x}")).collect();
        let sign = if header & 1 == 1 { "-" } else { "" };
        JsBigInt::from_string_radix(&format!("{sign}0{digits}"), 16).map(Into::into).ok_or_else(malformed)
    }

    fn string(&mut self) -> JsResult<JsValue> {
        Some(self.value()?).filter(JsValue::is_string).ok_or_else(malformed)
    }

    fn value(&mut self) -> JsResult<JsValue> {
        while self.accept(tag::PADDING) {}
        Ok(match self.byte()? {
            tag::UNDEFINED => JsValue::undefined(),
            tag::NULL => JsValue::null(),
            tag::TRUE => true.into(),
            tag::FALSE => false.into(),
            tag::INT32 => self.count().map(|zigzag| (zigzag as u32 >> 1) as i32 ^ -(zigzag as i32 & 1))?.into(),
            tag::UINT32 => (self.count()? as u32).into(),
            tag::DOUBLE => self.double()?,
            tag::BIGINT => self.bigint()?,
            tag::UTF8 => JsString::from(&*String::from_utf8_lossy(self.counted_bytes()?)).into(),
            tag::LATIN1 => JsString::from(JsStr::latin1(self.counted_bytes()?)).into(),
            tag::UTF16 => {
                let units: Vec<_> =
                    self.counted_bytes()?.as_chunks().0.iter().copied().map(u16::from_le_bytes).collect();
                JsString::from(&units[..]).into()
            }
            tag => {
                let object = self.object(tag)?;
                if self.accept(tag::VIEW) { self.view(object)? } else { object }
            }
        })
    }

    fn object(&mut self, tag: u8) -> JsResult<JsValue> {
        if tag == tag::REFERENCE {
            let id = self.count()?;
            return self.objects.get(id).cloned().ok_or_else(malformed);
        }
        self.depth += 1;
        if self.depth > MAX_DEPTH {
            return Err(too_deep());
        }
        let id = self.objects.len();
        self.objects.push(JsValue::undefined());
        let object = match tag {
            tag::OBJECT | tag::DENSE_ARRAY | tag::SPARSE_ARRAY | tag::MAP | tag::SET => self.container(tag, id)?,
            tag::ERROR => self.error(id)?,
            _ => self.leaf(tag)?,
        };
        self.objects[id] = object.clone();
        self.depth -= 1;
        Ok(object)
    }

    /// An object that may contain itself, and so is known under its id before it is filled.
    fn container(&mut self, tag: u8, id: usize) -> JsResult<JsValue> {
        let object = match tag {
            tag::OBJECT => new_object(self.context),
            tag::MAP => minode_engine::new_map(self.context),
            tag::SET => minode_engine::new_set(self.context),
            _ => JsArray::new(self.context)?.into(),
        };
        self.objects[id] = object.clone().into();
        match tag {
            tag::OBJECT => self.properties(&object, tag::OBJECT_END)?,
            tag::MAP => {
                while !self.accept(tag::MAP_END) {
                    minode_engine::map_set(&object, self.value()?, self.value()?);
                }
            }
            tag::SET => {
                while !self.accept(tag::SET_END) {
                    minode_engine::set_add(&object, self.value()?);
                }
            }
            _ => self.array(&object, tag == tag::DENSE_ARRAY)?,
        }
        // Each ends with its size, which is known by now.
        self.count()?;
        Ok(object.into())
    }

    fn properties(&mut self, object: &JsObject, end: u8) -> JsResult<()> {
        while !self.accept(end) {
            let key = match self.accept(tag::LATIN1) {
                true => minode_engine::intern(JsStr::latin1(self.counted_bytes()?)).into(),
                false => Some(self.value()?).filter(|key| key.is_string() || key.is_number()).ok_or_else(malformed)?,
            };
            let (key, value) = (key.to_property_key(self.context)?, self.value()?);
            object.define(key, value, self.context)?;
        }
        Ok(())
    }

    fn array(&mut self, array: &JsObject, is_dense: bool) -> JsResult<()> {
        let length = u32::try_from(self.count()?).map_err(|_| malformed())?;
        for index in 0..if is_dense { length } else { 0 } {
            if !self.accept(tag::HOLE) {
                let element = PropertyDescriptor::builder().value(self.value()?).writable(true);
                array.insert_property(index, element.enumerable(true).configurable(true));
            }
        }
        array.set(js_string!("length"), length, true, self.context)?;
        self.properties(array, if is_dense { tag::DENSE_ARRAY_END } else { tag::SPARSE_ARRAY_END })?;
        self.count().map(drop)
    }

    fn error(&mut self, id: usize) -> JsResult<JsValue> {
        let class = ERRORS.iter().find(|class| self.accept(class.tag)).map(|class| class.constructor(self.context));
        let class = class.unwrap_or_else(|| self.context.intrinsics().constructors().error().constructor());
        let error = class.construct(&[], None, self.context)?;
        self.objects[id] = error.clone().into();
        Exports::on(&error, self.context).enumerable(false).value("stack", JsValue::undefined());
        loop {
            let (name, value) = match self.byte()? {
                tag::ERROR_MESSAGE => ("message", self.string()?),
                tag::ERROR_STACK => ("stack", self.string()?),
                tag::ERROR_CAUSE => ("cause", self.value()?),
                tag::ERROR_END => return Ok(error.into()),
                _ => return Err(malformed()),
            };
            Exports::on(&error, self.context).enumerable(false).value(name, value);
        }
    }

    fn leaf(&mut self, tag: u8) -> JsResult<JsValue> {
        let primitive = match tag {
            tag::TRUE_OBJECT => true.into(),
            tag::FALSE_OBJECT => false.into(),
            tag::NUMBER_OBJECT => self.double()?,
            tag::BIGINT_OBJECT => self.bigint()?,
            tag::STRING_OBJECT => self.string()?,
            tag::DATE => {
                let class = self.context.intrinsics().constructors().date().constructor();
                return class.construct(&[self.double()?], None, self.context).map(Into::into);
            }
            tag::REGEXP => return self.regexp(),
            tag::BUFFER => return new_array_buffer(self.counted_bytes()?, self.context),
            tag::RESIZABLE_BUFFER => return self.resizable_buffer(),
            tag::STORED_VIEW => return self.stored_view(),
            tag::LIBRARY_OBJECT => return self.library_object(),
            _ => return self.attachment(tag),
        };
        primitive.to_object(self.context).map(Into::into)
    }

    fn library_object(&mut self) -> JsResult<JsValue> {
        let file = self.string()?.to_string(self.context)?.to_std_string_lossy();
        match self.place {
            Place::Home => {
                // The message names the file, which js-lib chose when it wrote the object.
                let exports = minode_host::builtins::require(&file, self.context)?.to_object(self.context)?;
                call_method(&exports, "revive".into(), &[self.value()?], self.context)
            }
            Place::Stored => Err(malformed()),
            Place::Abroad { .. } => Err(errors::ERR_MESSAGE_TARGET_CONTEXT_UNAVAILABLE.into_js(self.context)),
        }
    }

    /// Something that travels beside the bytes.
    fn attachment(&mut self, tag: u8) -> JsResult<JsValue> {
        let index = self.count()?;
        if let Some(session) = self.session {
            return self.ask(session, "transferred", index).map(Into::into);
        }
        let found = match tag {
            tag::MOVED_BUFFER => self.moved.get(index).cloned(),
            tag::PORT => self.ports.get(index).cloned(),
            tag::SHARED_BUFFER => self
                .shared
                .get(index)
                .map(|memory| JsSharedArrayBuffer::from_buffer(memory.clone(), self.context).into()),
            _ => None,
        };
        found.ok_or_else(malformed)
    }

    fn regexp(&mut self) -> JsResult<JsValue> {
        let (source, bits) = (self.string()?, self.count()?);
        let flags: String =
            REGEXP_FLAGS.char_indices().filter(|(bit, _)| bits >> bit & 1 == 1).map(|(_, flag)| flag).collect();
        let class = self.context.intrinsics().constructors().regexp().constructor();
        class.construct(&[source, JsString::from(flags).into()], None, self.context).map(Into::into)
    }

    fn resizable_buffer(&mut self) -> JsResult<JsValue> {
        let (length, limit) = (self.count()?, self.count()?);
        let contents = self.take(length)?;
        let options = Exports::on(&new_object(self.context), self.context).value("maxByteLength", limit).finish()?;
        let class = self.context.intrinsics().constructors().array_buffer().constructor();
        let buffer = class.construct(&[length.into(), options.into()], None, self.context)?.into();
        Bytes::from_array_buffer(&buffer).ok_or_else(malformed)?.write(contents, self.context);
        Ok(buffer)
    }

    fn stored_view(&mut self) -> JsResult<JsValue> {
        if let Some(session) = self.session {
            return self.host_object(session);
        }
        let (index, contents) = (self.count()?, self.counted_bytes()?);
        if index == BUFFER_INDEX {
            return new_buffer(contents, self.context);
        }
        let buffer = new_array_buffer(contents, self.context)?;
        self.construct_view(VIEWS.get(index).ok_or_else(malformed)?, buffer, 0, contents.len())
    }

    fn view(&mut self, buffer: JsValue) -> JsResult<JsValue> {
        let (tag, offset, length, _flags) = (self.byte()?, self.count()?, self.count()?, self.count()?);
        let class = VIEWS.iter().find(|class| class.tag == tag).filter(|_| Bytes::from_array_buffer(&buffer).is_some());
        let view = self.construct_view(class.ok_or_else(malformed)?, buffer, offset, length)?;
        self.objects.push(view.clone());
        Ok(view)
    }

    fn construct_view(&mut self, class: &Class, buffer: JsValue, offset: usize, bytes: usize) -> JsResult<JsValue> {
        let class = class.constructor(self.context);
        let width = class.read(js_string!("BYTES_PER_ELEMENT"), self.context)?.as_number().unwrap_or(1.0);
        class.construct(&[buffer, offset.into(), (bytes as f64 / width).into()], None, self.context).map(Into::into)
    }
}
