//! The `stat` family, and the objects that it gives.

use std::cell::OnceCell;
use std::path::Path;

use boa_engine::property::PropertyDescriptor;
use boa_engine::{Context, JsArgs, JsBigInt, JsObject, JsResult, JsString, JsValue, NativeFunction, js_string};
use libc::{ENOENT, ENOTDIR};
use minode_engine::Properties;
use minode_host::{Class, Exports, Truthy, deprecate_once, host, instance_for, native_function};
use minode_world::files::{self, Links, Status};

use super::arguments::Options;
use super::call::{Call, Form, Outcome};
use super::file_type;
use super::steps::{Access, Step, on_path};

const COUNTS: [&str; 10] = ["dev", "mode", "nlink", "uid", "gid", "rdev", "blksize", "ino", "size", "blocks"];
const DATES: [&str; 4] = ["atime", "mtime", "ctime", "birthtime"];
const MILLISECONDS: [&str; 4] = ["atimeMs", "mtimeMs", "ctimeMs", "birthtimeMs"];
const NANOSECONDS: [&str; 4] = ["atimeNs", "mtimeNs", "ctimeNs", "birthtimeNs"];
const DISK_COUNTS: [&str; 8] = ["type", "bsize", "frsize", "blocks", "bfree", "bavail", "files", "ffree"];
const NANOSECONDS_A_SECOND: i128 = 1_000_000_000;

/// The numbers of a `Stats`, in the order of the names above. Times are in nanoseconds.
#[derive(Default)]
struct Fields {
    counts: [u64; 10],
    times: [i128; 4],
}

impl From<Status> for Fields {
    fn from(file: Status) -> Self {
        let Status { device, links, special_device, block_size, inode, size, blocks, .. } = file;
        let [mode, user, group] = [file.mode, file.user, file.group].map(u64::from);
        Self {
            counts: [device, mode, links, user, group, special_device, block_size, inode, size, blocks],
            times: [file.accessed, file.modified, file.changed, file.born],
        }
    }
}

impl Fields {
    fn present(&self, bigint: bool, context: &mut Context) -> JsValue {
        let classes = Classes::get(context);
        let mut values = numbers(&self.counts, bigint);
        if !bigint {
            let split = |time: i128| (time.div_euclid(NANOSECONDS_A_SECOND), time.rem_euclid(NANOSECONDS_A_SECOND));
            values.extend(
                self.times.map(split).map(|(seconds, rest)| JsValue::from(seconds as f64 * 1e3 + rest as f64 / 1e6)),
            );
            return classes.stats.instance(values, context);
        }
        let milliseconds = self.times.map(|time| time.div_euclid(1_000_000));
        values.extend(milliseconds.into_iter().chain(self.times).map(|time| JsValue::from(JsBigInt::from(time))));
        classes.big_stats.instance(values, context)
    }
}

fn numbers(counts: &[u64], bigint: bool) -> Vec<JsValue> {
    counts.iter().map(|&count| if bigint { JsBigInt::from(count).into() } else { JsValue::from(count) }).collect()
}

fn wants_bigint(call: &mut Call<'_>) -> JsResult<bool> {
    Ok(Options::lenient(call.arg(1)).get("bigint", call.context)?.as_boolean() == Some(true))
}

/// Ends a call with the `Stats` that `step` finds. The errors in `missing` give `undefined` if the caller asks.
fn report<F: Future<Output = Step<Status>> + 'static>(
    mut call: Call<'_>,
    missing: &'static [i32],
    step: impl FnOnce(minode_host::pool::Trips) -> F + 'static,
) -> JsResult<JsValue> {
    let bigint = wants_bigint(&mut call)?;
    let may_be_missing = Options::lenient(call.arg(1)).get("throwIfNoEntry", call.context)?.as_boolean() == Some(false);
    let steps = |trips| async move {
        match step(trips).await {
            Err(error) if may_be_missing && missing.contains(&-error.errno) => Outcome::Ok(None),
            found => Ok(Some(Fields::from(found?))),
        }
    };
    call.run(steps, move |fields, context| Ok(fields.map(|fields| fields.present(bigint, context)).unwrap_or_default()))
}

pub(super) fn stat(mut call: Call<'_>) -> JsResult<JsValue> {
    if call.form == Form::Callback && call.arg(1).is_object() {
        let options = call.options(1)?;
        call.abort_on(&options)?;
    }
    let path = call.path(0, "path")?;
    let look = |path: &Path| files::stat_with_times(path, Links::Followed);
    report(
        call,
        &[ENOENT, ENOTDIR],
        move |trips| async move { on_path(&trips, "stat", Access::Reads, &path, look).await },
    )
}

/// Only the sync form takes `throwIfNoEntry`.
pub(super) fn lstat(call: Call<'_>) -> JsResult<JsValue> {
    let missing: &[i32] = if call.form == Form::Sync { &[ENOENT] } else { &[] };
    look_at_link(call, missing)
}

/// For js-lib, every form does.
pub(super) fn lstat_if_there(call: Call<'_>) -> JsResult<JsValue> {
    look_at_link(call, &[ENOENT])
}

fn look_at_link(mut call: Call<'_>, missing: &'static [i32]) -> JsResult<JsValue> {
    let path = call.path(0, "path")?;
    let look = |path: &Path| files::stat_with_times(path, Links::Kept);
    report(call, missing, move |trips| async move { on_path(&trips, "lstat", Access::Reads, &path, look).await })
}

pub(super) fn fstat(mut call: Call<'_>) -> JsResult<JsValue> {
    let file = call.descriptor()?;
    report(call, &[], |trips| async move {
        file.step(&trips, "fstat", Access::Reads, files::Descriptor::stat_with_times).await
    })
}

pub(super) fn statfs(mut call: Call<'_>) -> JsResult<JsValue> {
    let (path, bigint) = (call.path(0, "path")?, wants_bigint(&mut call)?);
    let measure = |path: &Path| {
        files::statfs(path).map(|disk| {
            let [kind, block, fragment] = [disk.f_type, disk.f_bsize, disk.f_frsize].map(|number| number as u64);
            [kind, block, fragment, disk.f_blocks, disk.f_bfree, disk.f_bavail, disk.f_files, disk.f_ffree]
        })
    };
    call.run(
        |trips| async move { Ok(on_path(&trips, "statfs", Access::Reads, &path, measure).await?) },
        move |counts, context| Ok(Classes::get(context).stat_fs.instance(numbers(&counts, bigint), context)),
    )
}

/// `emptyStats(bigint)` gives what `watchFile` reports for a missing file.
pub(super) fn empty(Truthy(is_big): Truthy, context: &mut Context) -> JsResult<JsValue> {
    Ok(Fields::default().present(is_big, context))
}

/// `fs.Stats`.
pub(super) fn class(_: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    Classes::get(context).stats.prototype.read(js_string!("constructor"), context)
}

/// A kind of result.
#[derive(Clone)]
struct Layout {
    prototype: JsObject,
    /// Those of its properties, joined by commas.
    names: JsString,
}

impl Layout {
    fn new(prototype: JsObject, names: &[&[&str]]) -> Self {
        Self { prototype, names: names.concat().join(",").into() }
    }

    fn instance(&self, values: Vec<JsValue>, context: &Context) -> JsValue {
        minode_engine::record(self.prototype.clone(), &self.names, values, context).into()
    }
}

#[derive(Clone)]
struct Classes {
    stats: Layout,
    big_stats: Layout,
    stat_fs: Layout,
}

impl Classes {
    fn get(context: &mut Context) -> Self {
        let build = || Self {
            stats: Layout::new(stats_prototype("Stats", context), &[&COUNTS, &MILLISECONDS]),
            big_stats: Layout::new(stats_prototype("BigIntStats", context), &[&COUNTS, &MILLISECONDS, &NANOSECONDS]),
            stat_fs: Layout::new(
                Class::new("StatFs", 0, |_, _, _| Ok(JsValue::undefined()), context).prototype,
                &[&DISK_COUNTS],
            ),
        };
        host().state::<OnceCell<Self>>().get_or_init(build).clone()
    }
}

fn stats_prototype(name: &str, context: &mut Context) -> JsObject {
    let prototype = Class::new(name, COUNTS.len() + DATES.len(), construct, context).prototype;
    file_type::define_tests(&mut Exports::on(&prototype, context), |this, context| {
        let mode = this.to_object(context)?.read(js_string!("mode"), context)?.to_numeric_number(context)?;
        Ok(mode as u32 & libc::S_IFMT)
    });
    for (date, milliseconds) in DATES.into_iter().zip(MILLISECONDS) {
        let get = NativeFunction::from_copy_closure(move |this, _, context| {
            let time =
                this.to_object(context)?.get(JsString::from(milliseconds), context)?.to_numeric_number(context)?;
            let class = context.intrinsics().constructors().date().constructor();
            keep(this, date, class.construct(&[(time + 0.5).floor().into()], None, context)?.into(), context)
        });
        let set = NativeFunction::from_copy_closure(move |this, args, context| {
            keep(this, date, args.get_or_undefined(0).clone(), context)
        });
        let accessor = PropertyDescriptor::builder().get(native_function(date, 0, get, context));
        let accessor = accessor.set(native_function(date, 1, set, context)).enumerable(true).configurable(true);
        prototype.insert_property(JsString::from(date), accessor);
    }
    prototype
}

/// Dates are made on first use, and are own properties from then on.
fn keep(stats: &JsValue, name: &str, date: JsValue, context: &mut Context) -> JsResult<JsValue> {
    minode_engine::hide_accessor(&stats.to_object(context)?, name.into(), date.clone(), context)?;
    Ok(date)
}

fn construct(this: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    deprecate_once("DEP0180", "fs.Stats constructor is deprecated.", context)?;
    let new_target = if this.is_undefined() { class(&[], context)? } else { this.clone() };
    let stats = instance_for(&new_target, "Stats", context)?;
    for (index, name) in COUNTS.into_iter().chain(MILLISECONDS).enumerate() {
        stats.set(JsString::from(name), args.get_or_undefined(index).clone(), true, context)?;
    }
    Ok(stats.into())
}
