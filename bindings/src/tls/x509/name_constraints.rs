//! The limits that an authority puts on the names in certificates below it (RFC 5280, 4.2.1.10).

use std::mem::discriminant;

use x509_parser::asn1_rs::Tag;
use x509_parser::prelude::{GeneralName, GeneralSubtree, ParsedExtension, X509Certificate};

use super::extensions::extension;
use super::faults::{self, Fault, Verdict, require};
use super::{der, names};

/// A mail address that is not ASCII, which the limits on mail addresses also cover.
const INTERNATIONAL_MAILBOX: &str = "1.3.6.1.5.5.7.8.9";
/// Bounds the work that a peer's certificates can cause.
const MAX_COMPARISONS: usize = 1 << 20;

/// Checks every name of `subject` against the constraints of `authority`.
pub(super) fn check(subject: &X509Certificate<'_>, is_leaf: bool, authority: &X509Certificate<'_>) -> Verdict {
    let Some(constraints) = extension!(authority, NameConstraints) else { return Ok(()) };
    let permitted = constraints.permitted_subtrees.as_deref().unwrap_or_default();
    let excluded = constraints.excluded_subtrees.as_deref().unwrap_or_default();
    require(has_only_bases(authority).unwrap_or(false), faults::BOUNDED_CONSTRAINT)?;
    let is_unreadable = |subtree: &GeneralSubtree<'_>| matches!(subtree.base, GeneralName::Invalid(..));
    require(!permitted.iter().chain(excluded).any(is_unreadable), faults::BAD_NAME)?;
    let check_one = |name: &GeneralName<'_>| check_name(name, permitted, excluded);

    let alternatives = extension!(subject, SubjectAlternativeName).map_or(&[][..], |names| &names.general_names);
    let comparisons =
        (alternatives.len() + subject.subject().iter_attributes().count()) * (permitted.len() + excluded.len());
    if comparisons > MAX_COMPARISONS {
        return Err(faults::unsupported("it has too many names and constraints"));
    }
    if subject.subject().iter().next().is_some() {
        check_one(&GeneralName::DirectoryName(subject.subject().clone()))?;
    }
    for email in subject.subject().iter_email() {
        require(email.attr_value().tag() == Tag::Ia5String, faults::BAD_NAME)?;
        check_one(&GeneralName::RFC822Name(&names::text_of(email)))?;
    }
    alternatives.iter().try_for_each(check_one)?;
    // Without a DNS name, a host is matched against the common name.
    if is_leaf && !alternatives.iter().any(|name| matches!(name, GeneralName::DNSName(_))) {
        for name in subject.subject().iter_common_name().map(names::text_of) {
            require(!name.contains('\0'), faults::BAD_NAME)?;
            if name.contains('.') && !name.contains(' ') {
                check_one(&GeneralName::DNSName(&name))?;
            }
        }
    }
    Ok(())
}

/// Whether no subtree has a minimum or a maximum depth.
fn has_only_bases(authority: &X509Certificate<'_>) -> Option<bool> {
    let mut extensions = authority.iter_extensions();
    let constraints =
        extensions.find(|extension| matches!(extension.parsed_extension(), ParsedExtension::NameConstraints(_)))?;
    let lists: Vec<_> =
        der::fields(constraints.value)?.iter().map(|list| der::values(list.data)).collect::<Option<_>>()?;
    Some(lists.iter().flatten().all(|subtree| der::are_all_read(der::values(subtree.data), &[true])))
}

fn check_name(name: &GeneralName<'_>, permitted: &[GeneralSubtree<'_>], excluded: &[GeneralSubtree<'_>]) -> Verdict {
    require(!matches!(name, GeneralName::Invalid(..)), faults::BAD_NAME)?;
    let applies = |subtree: &&GeneralSubtree<'_>| match (name, &subtree.base) {
        (GeneralName::OtherName(kind, _), GeneralName::RFC822Name(_)) => kind.to_id_string() == INTERNATIONAL_MAILBOX,
        (GeneralName::OtherName(kind, _), GeneralName::OtherName(limited, _)) => kind == limited,
        (name, base) => discriminant(name) == discriminant(base),
    };
    let mut is_permitted = !permitted.iter().any(|subtree| applies(&subtree));
    for subtree in permitted.iter().filter(applies) {
        is_permitted |= is_within(name, &subtree.base)?;
    }
    require(is_permitted, faults::NAME_NOT_PERMITTED)?;
    for subtree in excluded.iter().filter(applies) {
        require(!is_within(name, &subtree.base)? && !may_stand_for(name, &subtree.base), faults::NAME_EXCLUDED)?;
    }
    Ok(())
}

fn is_within(name: &GeneralName<'_>, base: &GeneralName<'_>) -> Result<bool, Fault> {
    Ok(match (name, base) {
        (GeneralName::DNSName(name), GeneralName::DNSName(base)) => is_in_domain(name, base),
        (GeneralName::RFC822Name(name), GeneralName::RFC822Name(base)) => {
            let (user, host) = name.rsplit_once('@').ok_or(faults::BAD_NAME)?;
            match base.rsplit_once('@') {
                Some((wanted, base)) => (wanted.is_empty() || wanted == user) && host.eq_ignore_ascii_case(base),
                None => is_host_within(host, base),
            }
        }
        (GeneralName::URI(name), GeneralName::URI(base)) => {
            is_host_within(host_of(name).ok_or(faults::BAD_NAME)?, base)
        }
        (GeneralName::IPAddress(address), GeneralName::IPAddress(range)) => {
            require(matches!(address.len(), 4 | 16) && matches!(range.len(), 8 | 32), faults::BAD_NAME)?;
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

/// The host as it is written, if the URI leaves no doubt about it.
fn host_of(uri: &str) -> Option<&str> {
    let (scheme, rest) = uri.split_once("://")?;
    let host = rest.split([':', '/']).next()?;
    let is_plain = |text: &str| {
        !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"+-._".contains(&byte))
    };
    (is_plain(scheme) && is_plain(host) && !rest.contains('@')).then_some(host)
}

fn is_in_domain(host: &str, domain: &str) -> bool {
    domain.is_empty() || is_host_within(host, domain) || is_host_within(host, &format!(".{domain}"))
}

/// A base that starts with a dot stands for everything below it, and any other for one host.
fn is_host_within(host: &str, base: &str) -> bool {
    let (host, base) = (host.to_ascii_lowercase(), base.to_ascii_lowercase());
    if base.starts_with('.') { host.len() > base.len() && host.ends_with(&base) } else { host == base }
}

/// Whether `name` would match a host within `base` though it is not within it: by a wildcard, or by a final dot.
fn may_stand_for(name: &GeneralName<'_>, base: &GeneralName<'_>) -> bool {
    let (GeneralName::DNSName(name), GeneralName::DNSName(base)) = (name, base) else { return false };
    let name = name.trim_end_matches('.');
    let labels = name.split_once('.').zip(base.split_once('.'));
    is_in_domain(name, base)
        || labels.is_some_and(|((label, parent), (_, base_parent))| {
            label.contains('*') && parent.eq_ignore_ascii_case(base_parent)
        })
}
