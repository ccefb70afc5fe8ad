//! The `URL` class.

use boa_engine::{Context, JsArgs, JsData, JsError, JsNativeError, JsObject, JsResult, JsValue};
use boa_gc::{Finalize, Trace};
use minode_host::{Class, Exports, Hidden, HiddenState, errors, library, prototype_for};
use url::{Url, quirks};

use super::{params, required, text, usv};

#[derive(Trace, Finalize, JsData)]
struct UrlData {
    #[unsafe_ignore_trace]
    url: Url,
    params: Option<JsObject>,
    /// `params` has changed since the query was last written, which is put off so that many changes cost one write.
    is_stale: bool,
}

impl HiddenState for UrlData {
    const CLASS: &'static str = "URL";
}

/// Tells a URL that its `searchParams` have changed.
pub(super) fn mark_stale(object: &JsObject) {
    if let Some(url) = Hidden::<UrlData>::own(&object.clone().into()) {
        url.state().is_stale = true;
    }
}

fn with_url<T>(this: &JsValue, work: impl FnOnce(&mut Url, Option<&JsObject>) -> T) -> JsResult<T> {
    let Some(instance) = Hidden::<UrlData>::own(this) else {
        return Err(JsNativeError::typ().with_message("Receiver must be an instance of class URL").into());
    };
    let data = &mut *instance.state();
    if std::mem::take(&mut data.is_stale) {
        let query = data.params.as_ref().map(params::serialize).filter(|query| !query.is_empty());
        data.url.set_query(query.as_deref());
    }
    Ok(work(&mut data.url, data.params.as_ref()))
}

/// The `href` of `object`, if it is a `URL`.
pub(crate) fn href_of(object: &JsObject) -> Option<String> {
    Hidden::<UrlData>::peek(object, |_| ())?;
    with_url(&object.clone().into(), |url, _| url.to_string()).ok()
}

/// Since the `url` crate was written, the standard has come to encode `^` in paths, and a space that ends an opaque one.
fn catch_up(url: &mut Url) {
    if url.path().contains('^') && !url.cannot_be_a_base() {
        url.set_path(&url.path().replace('^', "%5E"));
    } else if let Some(path) = url.path().strip_suffix(' ') {
        url.set_path(&format!("{path}%20"));
    }
}

/// A `URL` object.
pub(super) fn wrap(mut url: Url, prototype: Option<JsObject>, context: &Context) -> JsValue {
    catch_up(&mut url);
    let prototype = prototype.or_else(|| super::prototype(|prototypes| &prototypes.url));
    Hidden::private(prototype, UrlData { url, params: None, is_stale: false }, context).value()
}

pub(super) fn invalid_url(input: &str, base: Option<&str>, context: &mut Context) -> JsError {
    let failure = errors::ERR_INVALID_URL.failure().field("input", input);
    base.into_iter().fold(failure, |failure, base| failure.field("base", base)).into_js(context)
}

/// The `(url, base)` of the constructor and the static methods.
struct Input {
    url: String,
    base: Option<String>,
}

impl Input {
    fn from_args(args: &[JsValue], context: &mut Context) -> JsResult<Self> {
        let [url] = required(args, ["url"], context)?;
        let base = args.get(1).filter(|base| !base.is_undefined()).map(|base| usv(base, context)).transpose()?;
        Ok(Self { url, base })
    }

    fn parse(&self) -> Option<Url> {
        let base = self.base.as_deref().map(Url::parse).transpose().ok()?;
        // Beside an `http:` base the standard ignores any slashes after the first two, which the `url` crate rejects.
        let host_onwards = self.url.trim_start_matches(['/', '\\']);
        let skips_slashes = base.as_ref().is_some_and(|base| base.is_special() && base.scheme() != "file");
        let extra = if skips_slashes { (self.url.len() - host_onwards.len()).saturating_sub(2) } else { 0 };
        Url::options().base_url(base.as_ref()).parse(&self.url[extra..]).ok()
    }
}

fn construct(new_target: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let prototype = prototype_for(new_target, "URL", context)?;
    let input = Input::from_args(args, context)?;
    let url = input.parse().ok_or_else(|| invalid_url(&input.url, input.base.as_deref(), context))?;
    Ok(wrap(url, prototype, context))
}

fn parse(_: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    Ok(Input::from_args(args, context)?.parse().map_or(JsValue::null(), |url| wrap(url, None, context)))
}

fn href(this: &JsValue, _: &[JsValue], _: &mut Context) -> JsResult<JsValue> {
    with_url(this, |url, _| text(url.as_str()))
}

/// Applies a setter. Apart from `href`, they all ignore a value that does not fit.
fn update<T>(
    this: &JsValue,
    args: &[JsValue],
    set: fn(&mut Url, &str) -> T,
    context: &mut Context,
) -> JsResult<JsValue> {
    let value = usv(args.get_or_undefined(0), context)?;
    with_url(this, |url, params| {
        set(url, &value);
        catch_up(url);
        if let Some(params) = params {
            params::replace(params, url.query().unwrap_or_default());
        }
        JsValue::undefined()
    })
}

fn set_href(this: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    with_url(this, |_, _| ())?;
    let value = usv(args.get_or_undefined(0), context)?;
    Url::parse(&value).map_err(|_| invalid_url(&value, None, context))?;
    update(this, &[text(value)], quirks::set_href, context)
}

fn search_params(this: &JsValue, _: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let (query, known) = with_url(this, |url, params| (url.query().unwrap_or_default().to_owned(), params.cloned()))?;
    let owner = this.to_object(context)?;
    let params = known.unwrap_or_else(|| params::owned_by(owner.clone(), &query, context));
    if let Some(url) = Hidden::<UrlData>::own(this) {
        url.state().params = Some(params.clone());
    }
    Ok(params.into())
}

macro_rules! components {
    ($exports:expr, $($name:ident / $setter:ident),+) => {
        $exports$(.accessor(
            stringify!($name),
            |this, _, _| with_url(this, |url, _| text(quirks::$name(url))),
            Some(|this, args, context| update(this, args, quirks::$setter, context)),
        ))+
    };
}

/// The constructor and its prototype.
pub(super) fn define(context: &mut Context) -> JsResult<(JsObject, JsObject)> {
    let Class { constructor: class, prototype } = Class::new("URL", 1, construct, context);
    super::brand(&prototype, "URL", library::url_inspect::showUrl, context)?;
    let mut exports = Exports::on(&prototype, context);
    exports.raw("toString", href).accessor("href", href, Some(set_href));
    exports.accessor("origin", |this, _, _| with_url(this, |url, _| text(quirks::origin(url))), None);
    components!(exports, protocol / set_protocol, username / set_username, password / set_password, host / set_host);
    components!(exports, hostname / set_hostname, port / set_port, pathname / set_pathname, search / set_search);
    exports.accessor("searchParams", search_params, None);
    components!(exports, hash / set_hash).raw("toJSON", href);
    Exports::on(&class, context)
        .raw_with_length("parse", 1, parse)
        .raw_with_length("canParse", 1, |_, args, context| {
            Ok(Input::from_args(args, context)?.parse().is_some().into())
        })
        .native("createObjectURL", 1, library::object_urls::createObjectURL.forwarder())
        .native("revokeObjectURL", 1, library::object_urls::revokeObjectURL.forwarder());
    Ok((class, prototype))
}
