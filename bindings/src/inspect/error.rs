//! The heading of an error: its stack, named after its class and trimmed of repetition.

use boa_engine::property::PropertyKey;
use boa_engine::{JsObject, JsResult, JsString, JsValue, js_string};
use minode_host::{caught, lossy, text_of};

use super::kind::{is_error_like, type_tag};
use super::label::Label;
use super::outline::Keys;
use super::text::indent_following;
use super::walk::Inspector;

const FRAME_START: &str = "\n    at";

impl Inspector<'_> {
    /// Also adjusts `keys`: what the heading already says is dropped, and `cause` and `errors` are added.
    pub(super) fn error_heading(&mut self, error: &JsObject, label: &Label, keys: &mut Keys) -> JsResult<String> {
        let Some(stack) = caught(self.stack_text(error))? else { return Ok(lossy(&type_tag(error, self.context)?)) };
        self.adjust_keys(error, &stack, keys)?;
        let name = self.field(error, "name")?;
        let stack = match name.as_string() {
            Some(name) => with_class_name(stack, &lossy(&name), label),
            None if name.is_null_or_undefined() => with_class_name(stack, "Error", label),
            None => {
                let name = text_of(&name, self.context)?;
                stack.replacen(&name, &format!("{name} [{}]", label.title("Error", None)), 1)
            }
        };
        // A message may itself hold a stack.
        let message = self.field(error, "message")?.as_string().map(|text| lossy(&text)).unwrap_or_default();
        let from = stack.find(&message).map_or(0, |at| at + message.len());
        let heading = match stack[from..].find(FRAME_START) {
            None => format!("[{stack}]"),
            Some(at) => format!("{}\n{}", &stack[..from + at], self.frames(error, &stack[from + at + 1..])?),
        };
        Ok(indent_following(heading, self.indent))
    }

    /// A property whose getter, if it throws, counts as absent.
    fn field(&mut self, error: &JsObject, name: &str) -> JsResult<JsValue> {
        Ok(caught(error.get(JsString::from(name), self.context))?.unwrap_or_default())
    }

    fn stack_text(&mut self, error: &JsObject) -> JsResult<String> {
        let stack = self.field(error, "stack")?;
        if let Some(stack) = stack.as_string().filter(|stack| !stack.is_empty()) {
            return Ok(lossy(&stack));
        }
        let mut parts = Vec::new();
        for (name, absent) in [("name", "Error"), ("message", "")] {
            let part = error.get(JsString::from(name), self.context)?;
            parts.push(if part.is_undefined() { absent.to_owned() } else { lossy(&part.to_string(self.context)?) });
        }
        parts.retain(|part| !part.is_empty());
        let summary = parts.join(": ");
        if !stack.to_boolean() {
            return Ok(summary);
        }
        let shown = self.inside(error, |this| this.indented(4, |this| this.value(&stack, 0)))?;
        Ok(format!("{summary}\n    {shown}"))
    }

    fn adjust_keys(&mut self, error: &JsObject, stack: &str, keys: &mut Keys) -> JsResult<()> {
        for name in ["name", "message", "stack"] {
            let key = PropertyKey::from(JsString::from(name));
            if self.options.show_hidden || !lists(keys, &key) {
                continue;
            }
            if self.field(error, name)?.as_string().is_none_or(|text| stack.contains(&lossy(&text))) {
                keys.retain(|other| other.0 != key);
            }
        }
        for key in [js_string!("cause"), js_string!("error"), js_string!("suppressed")].map(PropertyKey::from) {
            if !lists(keys, &key) && error.has_own_property(key.clone(), self.context)? {
                keys.push((key, None));
            }
        }
        let errors = PropertyKey::from(js_string!("errors"));
        if !lists(keys, &errors) && self.field(error, "errors")?.as_object().is_some_and(|list| list.is_array()) {
            keys.push((errors, None));
        }
        Ok(())
    }

    fn frames(&mut self, error: &JsObject, text: &str) -> JsResult<String> {
        let mut frames: Vec<String> = text.split('\n').map(str::to_owned).collect();
        let cause = self.field(error, "cause")?.as_object().filter(|cause| is_error_like(cause, self.context));
        let cause_stack = match cause {
            Some(cause) => self.field(&cause, "stack")?.as_string().map(|stack| lossy(&stack)),
            None => None,
        };
        if let Some((start, length)) = cause_stack.and_then(|stack| shared_run(&frames, &stack)) {
            // The first and last line of the run stay, to show where it lies.
            let note = format!("    ... {} lines matching cause stack trace ...", length - 2);
            frames.splice(start + 1..start + length - 1, [self.paint(note, "undefined")?]);
        }
        if self.options.colors {
            frames = frames.into_iter().map(|frame| self.paint_frame(frame)).collect::<JsResult<_>>()?;
        }
        Ok(frames.join("\n"))
    }

    /// Dims the runtime's own frames and the working directory, and underlines package names.
    fn paint_frame(&mut self, frame: String) -> JsResult<String> {
        if frame.contains("(node:") || frame.starts_with("    at node:") {
            return self.paint(frame, "undefined");
        }
        let frame = self.underline_packages(&frame)?;
        let directory =
            minode_world::files::current_dir().map(|path| format!("{}/", path.display())).unwrap_or_default();
        let Some((before, after)) = frame.split_once(&directory).filter(|_| directory.len() > 2) else {
            return Ok(frame);
        };
        let lead = before.strip_suffix("file://").unwrap_or(before);
        let (lead, file, close) = match (lead.strip_suffix('('), after.strip_suffix(')')) {
            (Some(lead), Some(file)) => (lead, file, self.paint(")".to_owned(), "undefined")?),
            _ => (lead, after, String::new()),
        };
        let dimmed = self.paint(format!("{}{directory}", &before[lead.len()..]), "undefined")?;
        Ok(format!("{lead}{dimmed}{file}{close}"))
    }

    fn underline_packages(&mut self, frame: &str) -> JsResult<String> {
        let mut parts = frame.split("/node_modules/");
        let mut out = parts.next().unwrap_or_default().to_owned();
        for part in parts {
            let segments = usize::from(part.starts_with('@'));
            let end = part.match_indices('/').nth(segments).map_or(part.len(), |(at, _)| at);
            out += &format!("/node_modules/{}{}", self.paint(part[..end].to_owned(), "module")?, &part[end..]);
        }
        Ok(out)
    }
}

fn lists(keys: &Keys, key: &PropertyKey) -> bool {
    keys.iter().any(|entry| entry.0 == *key)
}

/// Puts the class into a stack that starts with a generic name: `ParseError [TypeError]: …`.
fn with_class_name(stack: String, name: &str, label: &Label) -> String {
    let first_word = stack.split([':', '\n']).next().unwrap_or_default();
    if label.class.is_none() {
        let builtin = if first_word.starts_with(char::is_uppercase) { first_word } else { "" };
        let title = label.title(if builtin.is_empty() { "Error" } else { builtin }, None);
        return if builtin.is_empty() { format!("{title}: {stack}") } else { stack.replacen(builtin, &title, 1) };
    }
    if first_word != name || !name.ends_with("Error") {
        return stack;
    }
    match label.title("Error", None) {
        title if title.contains(name) => stack.replacen(name, &title, 1),
        title => stack.replacen(name, &format!("{title} [{name}]"), 1),
    }
}

/// The start and length of the first run of more than three `frames` that `other` has too.
fn shared_run(frames: &[String], other: &str) -> Option<(usize, usize)> {
    let other: Vec<&str> = other[other.find(FRAME_START)? + 1..].split('\n').collect();
    (0..frames.len()).find_map(|start| {
        let twin = other.iter().position(|line| *line == frames[start])?;
        let length = frames[start..].iter().zip(&other[twin..]).take_while(|(left, right)| left == *right).count();
        (length > 3).then_some((start, length))
    })
}
