//! Reading directories: `readdir`, the native half of `opendir`, and `Dirent`.

use std::cell::OnceCell;
use std::collections::VecDeque;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use boa_engine::builtins::object::OrdinaryObject;
use boa_engine::object::builtins::JsArray;
use boa_engine::{Context, JsArgs, JsObject, JsResult, JsSymbol, JsValue, js_string};
use minode_host::pool::{Footprint, Job, Trips, note_access};
use minode_host::{Class, Exports, Handle, host, instance_for};
use minode_world::files::{self, Entry};
use rustix::fs::FileType;

use super::arguments::{NameEncoding, Options};
use super::call::Call;
use super::file_type::{self, KINDS};
use super::steps::{Access, Step, on_path};

fn to_dirent(entry: &Entry, parent: &JsValue, names: NameEncoding, context: &mut Context) -> JsResult<JsValue> {
    let class = DirentClass::get(context);
    let dirent = JsObject::new(context.root_shape(), class.prototype.clone(), OrdinaryObject).upcast();
    let fields = [names.present(&entry.name, context)?, file_type::dirent_code(entry.kind).into(), parent.clone()];
    Ok(class.fill(dirent, &fields, context))
}

/// A whole directory, sorted by name.
async fn scan(trips: &Trips, path: &Arc<Path>) -> Step<Vec<Entry>> {
    let list = |path: &Path| -> io::Result<_> {
        let mut entries = files::list(path)?.collect::<io::Result<Vec<_>>>()?;
        entries.sort_unstable_by(|left, right| left.name.cmp(&right.name));
        Ok(entries)
    };
    on_path(trips, "scandir", Access::Reads, path, list).await
}

/// A directory's entries, with its path from the one that was asked for.
type Listing = (PathBuf, Vec<Entry>);

#[derive(Clone, Copy)]
struct Descent {
    newest_first: bool,
    follows_links: bool,
}

/// Node follows a link on the loop's own thread, so this takes no trip.
fn kind_of_target(link: &Path) -> FileType {
    let mut footprint = Footprint::default();
    footprint.reads.push(link.into());
    note_access(&footprint);
    files::stat(link).map_or(FileType::Unknown, |target| target.kind())
}

async fn scan_tree(trips: &Trips, root: &Arc<Path>, descent: Option<Descent>) -> Step<Vec<Listing>> {
    let mut listings = Vec::new();
    let mut waiting = VecDeque::from([(PathBuf::new(), Arc::clone(root))]);
    while let Some((relative, path)) = waiting.pop_front() {
        let entries = scan(trips, &path).await?;
        for (entry, descent) in entries.iter().filter_map(|entry| Some((entry, descent?))) {
            let child: Arc<Path> = path.join(&entry.name).into();
            let is_link = descent.follows_links && entry.kind == FileType::Symlink;
            let kind = if is_link { kind_of_target(&child) } else { entry.kind };
            if kind == FileType::Directory {
                waiting
                    .insert(if descent.newest_first { 0 } else { waiting.len() }, (relative.join(&entry.name), child));
            }
        }
        listings.push((relative, entries));
    }
    Ok(listings)
}

pub(super) fn readdir(mut call: Call<'_>) -> JsResult<JsValue> {
    let (options, root) = (call.options(1)?, call.path(0, "path")?);
    let with_types = options.get("withFileTypes", call.context)?.to_boolean();
    // Node's promise form walks in another order than the other two.
    let descent =
        Descent { newest_first: call.returns_promise(), follows_links: !(call.returns_promise() && with_types) };
    let descent = match call.returns_promise() {
        true => options.get("recursive", call.context)?.to_boolean(),
        false => options.switch("recursive", call.context)?,
    }
    .then_some(descent);
    let (names, given) = (options.names(), super::arguments::without_url(call.arg(0), call.context)?);
    let scanned = Arc::clone(&root);
    let present = move |listings: Vec<Listing>, context: &mut Context| {
        let mut values = Vec::new();
        for (relative, entries) in listings {
            let parent = match relative.as_os_str().is_empty() {
                true => given.clone(),
                false => Options::default().names().present(join_tidily(&root, &relative), context)?,
            };
            for entry in entries {
                values.push(match with_types {
                    true => to_dirent(&entry, &parent, names, context)?,
                    false => names.present(relative.join(entry.name), context)?,
                });
            }
        }
        Ok(JsArray::from_iter(values, context).into())
    };
    call.run(|trips| async move { Ok(scan_tree(&trips, &scanned, descent).await?) }, present)
}

/// Leaves out `.` and doubled slashes, as `path.join` does.
fn join_tidily(root: &Path, relative: &Path) -> PathBuf {
    root.iter().chain(relative).filter(|name| *name != ".").collect()
}

/// A directory that is read a few entries at a time.
#[derive(Clone)]
struct OpenDirectory {
    reader: Arc<Mutex<Option<files::Listing>>>,
    path: Arc<Path>,
    names: NameEncoding,
    given_path: JsValue,
}

impl Handle for OpenDirectory {
    /// It has none: its operations take each of a call's forms, and so take it as an argument.
    fn methods(_: &mut Exports<'_>) {}
}

/// `opendir(path, options)`.
pub(super) fn opendir(mut call: Call<'_>) -> JsResult<JsValue> {
    let (path, names, given_path) = (call.path(0, "path")?, call.options(1)?.names(), call.arg(0).clone());
    call.run(
        |trips| async move {
            let reader = on_path(&trips, "opendir", Access::Reads, &path, files::list).await?;
            Ok(OpenDirectory { reader: Arc::new(Mutex::new(Some(reader))), path, names, given_path })
        },
        |directory, context| Ok(directory.into_object(context).into()),
    )
}

/// `readEntries(directory, count)` gives up to so many `Dirent`s, and none at the end.
pub(super) fn read_entries(call: Call<'_>) -> JsResult<JsValue> {
    let OpenDirectory { reader, path, names, given_path } = OpenDirectory::from_object(call.arg(0))?;
    let count = call.arg(1).to_u32(call.context)? as usize;
    let read = move |_: &Path| -> io::Result<Vec<_>> {
        reader.lock().unwrap_or_else(PoisonError::into_inner).iter_mut().flatten().take(count).collect()
    };
    call.run(
        |trips| async move { Ok(on_path(&trips, "readdir", Access::Reads, &path, read).await?) },
        move |entries, context| {
            let dirents = entries.iter().map(|entry| to_dirent(entry, &given_path, names, context));
            Ok(JsArray::from_iter(dirents.collect::<JsResult<Vec<_>>>()?, context).into())
        },
    )
}

/// `closedir(directory)`.
pub(super) fn closedir(call: Call<'_>) -> JsResult<JsValue> {
    let reader = OpenDirectory::from_object(call.arg(0))?.reader;
    let close = Job::new("closedir", move || drop(reader.lock().unwrap_or_else(PoisonError::into_inner).take()));
    call.perform(|trips| async move {
        trips.run(close).await;
        Ok(())
    })
}

#[derive(Clone)]
struct DirentClass {
    constructor: JsObject,
    prototype: JsObject,
    type_key: JsSymbol,
}

impl DirentClass {
    fn get(context: &mut Context) -> Self {
        host().state::<OnceCell<Self>>().get_or_init(|| Self::build(context)).clone()
    }

    fn build(context: &mut Context) -> Self {
        let construct = |this: &JsValue, args: &[JsValue], context: &mut Context| {
            Ok(Self::get(context).fill(instance_for(this, "Dirent", context)?, args, context))
        };
        let Class { constructor, prototype } = Class::new("Dirent", 3, construct, context);
        file_type::define_tests(Exports::on(&prototype, context).enumerable(false), |this, context| {
            let code = this.to_object(context)?.get(Self::get(context).type_key, context)?.to_u32(context)?;
            Ok(KINDS.get((code as usize).wrapping_sub(1)).map_or(0, |kind| kind.mode))
        });
        let type_key = JsSymbol::new(Some(js_string!("type"))).expect("fewer than 2^64 symbols exist");
        Self { constructor, prototype, type_key }
    }

    /// `fields` are the constructor's arguments: the name, the type and the parent's path.
    fn fill(&self, dirent: JsObject, fields: &[JsValue], context: &mut Context) -> JsValue {
        let [name, code, parent] = [0, 1, 2].map(|index| fields.get_or_undefined(index).clone());
        Exports::on(&dirent, context)
            .keyed(js_string!("name"), name)
            .keyed(js_string!("parentPath"), parent)
            .keyed(self.type_key.clone(), code);
        dirent.into()
    }
}

/// `fs.Dirent`.
pub(super) fn dirent_class(_: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    Ok(DirentClass::get(context).constructor.into())
}
