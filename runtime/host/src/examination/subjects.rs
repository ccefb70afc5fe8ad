//! The objects that may be stuck or piling up. Each module knows how to examine its own, and leaves a probe here.

use std::cell::{Cell, RefCell};
use std::time::Duration;

use boa_engine::value::TryFromJs;
use boa_engine::{Context, JsObject, JsResult, JsValue, js_string};
use minode_engine::{FunctionCode, FunctionOrigin};
use minode_loop::examination::{Ailment, Observation, Trouble, WaitKind};
use minode_loop::trace::Position;
use rustc_hash::FxHashMap;

use super::{current, is_observing, now};
use crate::{Exports, host, lossy};

/// With more subjects than this, the older half is given up.
const MOST_SUBJECTS: usize = 20_000;
/// The listeners of an event are followed from this many.
const MANY_LISTENERS: usize = 8;

/// What a probe finds.
pub enum Health {
    /// Nothing is wrong now.
    Well,
    /// Nothing is wrong, and it need not be asked again.
    Over,
    /// Something is wrong now.
    Ill(Symptom),
    /// It has ended while something was wrong.
    Lost(Symptom),
}

/// What is wrong. See [`Ailment`].
pub struct Symptom {
    /// The kind.
    pub trouble: Trouble,
    /// The hook, the request, the pipe or the event.
    pub name: String,
    /// The hook.
    pub function: Option<FunctionOrigin>,
    /// How many wait behind it.
    pub count: usize,
    /// The code that most listeners have.
    pub code: u64,
    /// If this is not known, it counts from the first census that finds the subject ill.
    pub age: Option<Duration>,
}

impl Symptom {
    /// One with no hook, of unknown age.
    pub fn new(trouble: Trouble, name: impl Into<String>, count: usize) -> Self {
        Self { trouble, name: name.into(), function: None, count, code: 0, age: None }
    }
}

type Probe = Box<dyn Fn(&mut Context) -> JsResult<Health>>;

struct Subject {
    id: u64,
    probe: Probe,
    /// What it has, and since when.
    illness: Option<(Trouble, Duration)>,
}

#[derive(Default)]
pub(super) struct Subjects {
    last_id: Cell<u64>,
    watched: RefCell<Vec<Subject>>,
    given_up: RefCell<Vec<u64>>,
    /// The subject for each event that has many listeners.
    events: RefCell<FxHashMap<(JsObject, String), u64>>,
}

/// Keeps an eye on something that was made at `at`. `probe` must not run the program's code.
pub fn watch(at: Option<Position>, probe: impl Fn(&mut Context) -> JsResult<Health> + 'static) -> u64 {
    let examination = current();
    let subjects = &examination.subjects;
    let id = subjects.last_id.get() + 1;
    subjects.last_id.set(id);
    let mut watched = subjects.watched.borrow_mut();
    if watched.len() >= MOST_SUBJECTS {
        let old = watched.extract_if(..MOST_SUBJECTS / 2, |subject| subject.illness.is_none());
        subjects.given_up.borrow_mut().extend(old.map(|subject| subject.id));
    }
    if watched.len() < MOST_SUBJECTS {
        watched.push(Subject { id, probe: Box::new(probe), illness: None });
        examination.observe(Observation::Watching { subject: id, at });
    }
    id
}

/// Tells that with `listener`, `emitter` has `count` for `event`. `list` is asked for all of them later.
pub fn note_listener(
    emitter: &JsObject,
    event: &JsValue,
    (listener, count): (&JsValue, usize),
    list: impl Fn(&mut Context) -> JsResult<Vec<JsValue>> + 'static,
    context: &Context,
) {
    let examination = current();
    let event = || event.as_string().map_or_else(|| event.display().to_string(), |name| lossy(&name));
    examination.waits.note_source(|| WaitKind::Event { event: event() });
    if count < MANY_LISTENERS {
        return;
    }
    let (key, at) = ((emitter.clone(), event()), host().position(context));
    let known = examination.subjects.events.borrow().get(&key).copied();
    let subject = known.unwrap_or_else(|| {
        let name = key.1.clone();
        let subject = watch(at, move |context| Ok(examine_listeners(&name, &list(context)?)));
        examination.subjects.events.borrow_mut().insert(key, subject);
        subject
    });
    examination.observe(Observation::Listening { subject, count: count as u32, code: code_of(listener), at });
}

/// That of the function which was given to `once`, if it is a wrapper.
fn code_of(listener: &JsValue) -> u64 {
    let inner =
        listener.as_object().and_then(|wrapper| minode_engine::own_value(&wrapper, &js_string!("listener").into()));
    FunctionCode::number_of(inner.as_ref().unwrap_or(listener))
}

fn examine_listeners(event: &str, listeners: &[JsValue]) -> Health {
    let mut counts = FxHashMap::<u64, usize>::default();
    listeners.iter().for_each(|listener| *counts.entry(code_of(listener)).or_default() += 1);
    match counts.into_iter().max_by_key(|(_, count)| *count).filter(|_| listeners.len() >= MANY_LISTENERS) {
        Some((code, _)) => {
            Health::Ill(Symptom { code, ..Symptom::new(Trouble::ManyListeners, event, listeners.len()) })
        }
        None => Health::Over,
    }
}

impl Subjects {
    /// Asks every probe. Gives what is wrong, and the subjects that are done with.
    pub(super) fn examine(&self, context: &mut Context) -> (Vec<Ailment>, Vec<u64>) {
        let (mut watched, mut forgotten) = (self.watched.take(), self.given_up.take());
        let (mut ailments, now) = (Vec::new(), now());
        watched.retain_mut(|subject| {
            let (symptom, stays) = match (subject.probe)(context).unwrap_or(Health::Over) {
                Health::Well => (None, true),
                Health::Over => (None, false),
                Health::Ill(symptom) => (Some(symptom), true),
                Health::Lost(symptom) => (Some(symptom), false),
            };
            let trouble = symptom.as_ref().map(|symptom| symptom.trouble);
            let since = subject.illness.filter(|(old, _)| Some(*old) == trouble).map_or(now, |(_, since)| since);
            subject.illness = trouble.map(|trouble| (trouble, since));
            ailments.extend(symptom.map(|Symptom { trouble, name, function, count, code, age }| Ailment {
                subject: subject.id,
                trouble,
                name,
                at: function.map(|function| host().position_at(function.start)),
                count: count as u32,
                code,
                age: age.unwrap_or(now - since),
            }));
            forgotten.extend((!stays).then_some(subject.id));
            stays
        });
        self.watched.borrow_mut().splice(..0, watched);
        forgotten.sort_unstable();
        self.events.borrow_mut().retain(|_, subject| forgotten.binary_search(subject).is_err());
        (ailments, forgotten)
    }
}

/// What a probe in js-lib answers about a subject that is ill.
#[derive(TryFromJs)]
#[boa(rename_all = "camelCase")]
struct Answer {
    trouble: String,
    name: String,
    count: Option<u32>,
    is_lost: Option<bool>,
}

fn trouble_named(name: &str) -> Trouble {
    match name {
        "response unread" => Trouble::ResponseUnread,
        "body unread" => Trouble::BodyUnread,
        "pipe unread" => Trouble::PipeUnread,
        "socket unread" => Trouble::SocketUnread,
        "request unended" => Trouble::RequestUnended,
        "unanswered" => Trouble::Unanswered,
        "input open" => Trouble::InputOpen,
        _ => Trouble::LinesOver,
    }
}

fn ask(probe: &JsObject, subject: &JsValue, context: &mut Context) -> JsResult<Health> {
    let answer = minode_engine::call(probe, &JsValue::undefined(), std::slice::from_ref(subject), context)?;
    if let Some(word) = answer.as_string() {
        return Ok(if word == js_string!("well") { Health::Well } else { Health::Over });
    }
    let Answer { trouble, name, count, is_lost } = Answer::try_from_js(&answer, context)?;
    let symptom = Symptom::new(trouble_named(&trouble), name, count.unwrap_or(0) as usize);
    Ok(if is_lost == Some(true) { Health::Lost(symptom) } else { Health::Ill(symptom) })
}

fn watch_from_script(subject: JsValue, probe: JsObject, context: &mut Context) {
    watch(host().position(context), move |context| ask(&probe, &subject, context));
}

pub(crate) fn exports(exports: &mut Exports<'_>) {
    exports.value("isObserving", is_observing()).function("watch", watch_from_script);
}
