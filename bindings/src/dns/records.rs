//! DNS records as the objects that `resolveAny` gives.

use boa_engine::object::builtins::JsArray;
use boa_engine::{Context, JsResult, JsString, JsValue};
use hickory_resolver::proto::op::Query;
use hickory_resolver::proto::rr::{DNSClass, Name, RData, Record, RecordType, rdata};
use minode_host::{Exports, new_object};

use super::exchange::Code;
use crate::bytes::{Encoding, decode, new_array_buffer};

/// The types that Node knows, in the order in which `resolveAny` lists them.
const KNOWN: [RecordType; 12] = {
    use RecordType::*;
    [A, CNAME, AAAA, MX, NS, TXT, SRV, PTR, NAPTR, SOA, TLSA, CAA]
};

/// The records that answer `query`, as c-ares and Node pick them.
pub(super) fn select(mut records: Vec<Record>, query: &Query) -> Result<Vec<Record>, Code> {
    use RecordType::*;
    let wanted = query.query_type();
    let has_answers = !records.is_empty();
    records.retain(|record| record.dns_class == DNSClass::IN && KNOWN.contains(&record.record_type()));
    let aliases = || records.iter().filter(|record| record.record_type() == CNAME);
    let alias_ttl = aliases().map(|alias| alias.ttl).min();
    let first_alias = aliases().next().cloned();
    records.retain(|record| match record.record_type() {
        CNAME => matches!(wanted, CNAME | ANY) && first_alias.as_ref().is_some_and(|first| first.data == record.data),
        // The aliases stand in for the addresses that they lead to.
        A if wanted == ANY => first_alias.is_none(),
        other => wanted == ANY || wanted == other,
    });
    records.sort_by_key(|record| KNOWN.iter().position(|&known| known == record.record_type()));
    // An address lasts no longer than the way to it.
    records.iter_mut().for_each(|record| record.ttl = record.ttl.min(alias_ttl.unwrap_or(u32::MAX)));
    match wanted {
        _ if !records.is_empty() => Ok(records),
        A | AAAA if first_alias.is_some() => Ok(records),
        MX | TXT | SRV | NAPTR | CAA | TLSA if has_answers => Ok(records),
        // A name that is no alias is its own canonical name.
        CNAME if has_answers => {
            Ok(vec![Record::from_rdata(query.name().clone(), 0, RData::CNAME(rdata::CNAME(query.name().clone())))])
        }
        SOA if has_answers => Err("EBADRESP"),
        _ => Err("ENODATA"),
    }
}

/// A name as a zone file spells it, but with its spaces left alone.
fn host_name(name: &Name) -> JsString {
    let spell = |&byte: &u8| match byte {
        b'"' | b'$' | b'(' | b')' | b'.' | b';' | b'@' | b'\\' => format!("\\{}", char::from(byte)),
        b' '..=b'~' => char::from(byte).to_string(),
        _ => format!("\\{byte:03}"),
    };
    name.iter().map(|label| label.iter().map(spell).collect::<String>()).collect::<Vec<_>>().join(".").into()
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
