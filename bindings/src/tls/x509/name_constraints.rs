//! The limits that an authority puts on the names in certificates below it (RFC 5280, 4.2.1.10).

use std::mem::discriminant;

use x509_parser::prelude::{GeneralName, GeneralSubtree, X509Certificate};

use super::faults::{self, Fault};
use super::names;

/// Checks every name of `subject` against the constraints of `authority`.
pub(super) fn check(
    subject: &X509Certificate<'_>,
    is_leaf: bool,
    authority: &X509Certificate<'_>,
) -> Result<(), Fault> {
    let Some(constraints) = authority.name_constraints().map_err(|_| faults::MALFORMED)? else { return Ok(()) };
    let permitted = constraints.value.permitted_subtrees.as_deref().unwrap_or_default();
    let excluded = constraints.value.excluded_subtrees.as_deref().unwrap_or_default();
    let check_one = |name: &GeneralName<'_>| check_name(name, permitted, excluded);

    let alternatives = subject.subject_alternative_name().map_err(|_| faults::MALFORMED)?;
    let alternatives = alternatives.map_or(&[][..], |extension| &extension.value.general_names);
    alternatives.iter().try_for_each(check_one)?;
    if subject.subject().iter().next().is_some() {
        check_one(&GeneralName::DirectoryName(subject.subject().clone()))?;
    }
    for email in subject.subject().iter_email() {
        check_one(&GeneralName::RFC822Name(&names::text_of(email)))?;
    }
    // Without a DNS name, a host is matched against the common name.
    if is_leaf && !alternatives.iter().any(|name| matches!(name, GeneralName::DNSName(_))) {
        for name in subject.subject().iter_common_name().map(names::text_of) {
            if name.contains('.') && !name.contains(' ') {
                check_one(&GeneralName::DNSName(&name))?;
            }
        }
    }
    Ok(())
}

fn check_name(
    name: &GeneralName<'_>,
    permitted: &[GeneralSubtree<'_>],
    excluded: &[GeneralSubtree<'_>],
) -> Result<(), Fault> {
    if matches!(name, GeneralName::Invalid(..)) {
        return Err(faults::MALFORMED);
    }
    let applies = |subtree: &&GeneralSubtree<'_>| discriminant(&subtree.base) == discriminant(name);
    let mut is_permitted = !permitted.iter().any(|subtree| applies(&subtree));
    for subtree in permitted.iter().filter(applies) {
        is_permitted |= is_within(name, &subtree.base)?;
    }
    if !is_permitted {
        return Err(faults::NAME_NOT_PERMITTED);
    }
    for subtree in excluded.iter().filter(applies) {
        if is_within(name, &subtree.base)? || wildcard_reaches(name, &subtree.base) {
            return Err(faults::NAME_EXCLUDED);
        }
    }
    Ok(())
}

fn is_within(name: &GeneralName<'_>, base: &GeneralName<'_>) -> Result<bool, Fault> {
    Ok(match (name, base) {
        (GeneralName::DNSName(name), GeneralName::DNSName(base)) => {
            let name = name.trim_end_matches('.');
            base.is_empty() || is_host_within(name, base) || is_host_within(name, &format!(".{base}"))
        }
        (GeneralName::RFC822Name(name), GeneralName::RFC822Name(base)) if base.contains('@') => {
            name.eq_ignore_ascii_case(base)
        }
        (GeneralName::RFC822Name(name), GeneralName::RFC822Name(base)) => {
            is_host_within(name.rsplit_once('@').ok_or(faults::MALFORMED)?.1, base)
        }
        (GeneralName::URI(name), GeneralName::URI(base)) => {
            let url = url::Url::parse(name).map_err(|_| faults::MALFORMED)?;
            is_host_within(url.host_str().ok_or(faults::MALFORMED)?, base)
        }
        (GeneralName::IPAddress(address), GeneralName::IPAddress(range)) => {
            let (network, mask) = range.split_at(range.len() / 2);
            let mut octets = address.iter().zip(network).zip(mask);
            address.len() == network.len() && octets.all(|((address, network), mask)| (address ^ network) & mask == 0)
        }
        (GeneralName::DirectoryName(name), GeneralName::DirectoryName(base)) => {
            names::key_of(name).starts_with(&names::key_of(base))
        }
        _ => return Err(faults::UNKNOWN_CONSTRAINT),
    })
}

/// A base that starts with a dot stands for everything below it, and any other for one host.
fn is_host_within(host: &str, base: &str) -> bool {
    let (host, base) = (host.to_ascii_lowercase(), base.to_ascii_lowercase());
    if base.starts_with('.') { host.len() > base.len() && host.ends_with(&base) } else { host == base }
}

/// Whether `name` is a wildcard that may stand for the host `base`.
fn wildcard_reaches(name: &GeneralName<'_>, base: &GeneralName<'_>) -> bool {
    let (GeneralName::DNSName(name), GeneralName::DNSName(base)) = (name, base) else { return false };
    match (name.split_once('.'), base.split_once('.')) {
        (Some((label, parent)), Some((_, base_parent))) => {
            label.contains('*') && parent.eq_ignore_ascii_case(base_parent)
        }
        _ => false,
    }
}
