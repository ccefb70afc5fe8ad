//! DNS records as the objects that `resolveAny` gives.

use boa_engine::object::builtins::JsArray;
use boa_engine::{Context, JsResult, JsString, JsValue};
use hickory_resolver::proto::rr::{Name, RData, Record, RecordType};
use minode_host::{Exports, new_object};

use crate::bytes::{Encoding, decode, new_array_buffer};

/// The types that Node knows, in the order in which `resolveAny` lists them.
const KNOWN: [RecordType; 12] = {
    use RecordType::*;
    [A, CNAME, AAAA, MX, NS, TXT, SRV, PTR, NAPTR, SOA, TLSA, CAA]
};

/// The records that answer a question about `wanted`.
pub(super) fn select(mut records: Vec<Record>, wanted: RecordType) -> Vec<Record> {
    records.retain(|record| KNOWN.contains(&record.record_type()));
    records.retain(|record| wanted == RecordType::ANY || record.record_type() == wanted);
    records.sort_by_key(|record| KNOWN.iter().position(|&known| known == record.record_type()));
    records
}

fn host_name(name: &Name) -> JsString {
    let text = name.to_ascii();
    JsString::from(text.strip_suffix('.').unwrap_or(&text))
}

fn text(bytes: &[u8], context: &mut Context) -> JsResult<JsString> {
    decode(bytes, Encoding::Latin1, context)
}

/// `in_any` is whether the record is listed with those of other types.
pub(super) fn to_object(record: &Record, in_any: bool, context: &mut Context) -> JsResult<JsValue> {
    let kind = JsValue::from(JsString::from(record.record_type().to_string()));
    let kind_in_any = if in_any { kind.clone() } else { JsValue::undefined() };
    let mut fields = Exports::on(&new_object(context), context);
    match &record.data {
        RData::A(_) | RData::AAAA(_) => fields
            .value("address", JsString::from(record.data.to_string()))
            .value("ttl", record.ttl)
            .value("type", kind),
        RData::CNAME(name) => fields.value("value", host_name(name)).value("type", kind),
        RData::NS(name) => fields.value("value", host_name(name)).value("type", kind),
        RData::PTR(name) => fields.value("value", host_name(name)).value("type", kind),
        RData::MX(mx) => {
            fields.value("exchange", host_name(&mx.exchange)).value("priority", mx.preference).value("type", kind)
        }
        RData::TXT(txt) => {
            let entries = txt.txt_data.iter().map(|entry| text(entry, fields.context()).map(JsValue::from));
            let entries = JsArray::from_iter(entries.collect::<JsResult<Vec<_>>>()?, fields.context());
            fields.value("entries", entries).value("type", kind)
        }
        RData::SRV(srv) => fields
            .value("name", host_name(&srv.target))
            .value("port", srv.port)
            .value("priority", srv.priority)
            .value("weight", srv.weight)
            .value("type", kind),
        RData::NAPTR(naptr) => fields
            .try_value("flags", |context| text(&naptr.flags, context))
            .try_value("service", |context| text(&naptr.services, context))
            .try_value("regexp", |context| text(&naptr.regexp, context))
            .value("replacement", host_name(&naptr.replacement))
            .value("order", naptr.order)
            .value("preference", naptr.preference)
            .value("type", kind_in_any),
        RData::SOA(soa) => fields
            .value("nsname", host_name(&soa.mname))
            .value("hostmaster", host_name(&soa.rname))
            .value("serial", soa.serial)
            .value("refresh", soa.refresh)
            .value("retry", soa.retry)
            .value("expire", soa.expire)
            .value("minttl", soa.minimum)
            .value("type", kind_in_any),
        RData::TLSA(tlsa) => fields
            .value("certUsage", u8::from(tlsa.cert_usage))
            .value("selector", u8::from(tlsa.selector))
            .value("match", u8::from(tlsa.matching))
            .try_value("data", |context| new_array_buffer(&tlsa.cert_data, context)),
        RData::CAA(caa) => fields
            .value("critical", caa.flags())
            .value("type", kind)
            .try_value(&caa.tag, |context| text(&caa.value, context)),
        _ => fields.value("type", kind),
    }
    .finish()
    .map(JsValue::from)
}
