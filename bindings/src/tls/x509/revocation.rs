//! Which revocation lists speak for a certificate, and what they say (RFC 5280, 6.3).

use x509_parser::prelude::{
    CertificateRevocationList as List, DistributionPointName, FromDer, KeyUsage, ParsedExtension, X509Certificate,
};

use super::extensions::{self, extension};
use super::faults::{self, Verdict, require};
use super::{der, names, signature};

pub(super) fn parse(lists: &[Vec<u8>]) -> Vec<List<'_>> {
    lists.iter().filter_map(|der| Some(List::from_der(der).ok()?.1)).collect()
}

/// How well a list suits a certificate. The fields are in order of weight.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Fit {
    is_understood: bool,
    is_current: bool,
    issued_at: i64,
}

/// The lists that suit a certificate best. There are several if they are equally good, and then all must clear it.
pub(super) struct Coverage<'a> {
    certificate: &'a X509Certificate<'a>,
    issuer: &'a X509Certificate<'a>,
    best: Vec<(&'a List<'a>, Fit)>,
    now: i64,
}

impl<'a> Coverage<'a> {
    pub(super) fn find(
        certificate: &'a X509Certificate<'a>,
        issuer: &'a X509Certificate<'a>,
        lists: &'a [List<'a>],
        now: i64,
    ) -> Self {
        let is_candidate = |list: &&List<'_>| {
            names::same(list.issuer(), certificate.issuer())
                && extensions::is_identified_by(issuer, extension!(list, AuthorityKeyIdentifier))
                && is_complete(list)
                && is_in_scope(list, certificate)
        };
        let fit = |list: &List<'_>| Fit {
            is_understood: is_understood(list),
            is_current: check_dates(list, now).is_ok(),
            issued_at: list.last_update().timestamp(),
        };
        let mut best: Vec<_> = lists.iter().filter(is_candidate).map(|list| (list, fit(list))).collect();
        let best_fit = best.iter().map(|&(_, fit)| fit).max();
        best.retain(|&(_, fit)| Some(fit) == best_fit);
        Self { certificate, issuer, best, now }
    }

    /// The lists, as DER.
    pub(super) fn lists(&self) -> impl Iterator<Item = &'a [u8]> {
        self.best.iter().map(|(list, _)| list.as_raw())
    }

    pub(super) fn check(&self) -> Verdict {
        // Lists that each cover some of the reasons for revoking are not put together.
        let points = extension!(self.certificate, CRLDistributionPoints);
        let is_split_by_reason = points.is_some_and(|points| points.iter().any(|point| point.reasons.is_some()));
        require(!self.best.is_empty() && !is_split_by_reason, faults::NO_LIST)?;
        self.best.iter().try_for_each(|&(list, fit)| {
            let is_listed = list.iter_revoked_certificates().any(|entry| *entry.serial() == self.certificate.serial);
            require(!is_listed, faults::REVOKED)?;
            require(fit.is_understood, faults::UNKNOWN_CRITICAL_IN_LIST)?;
            signature::check_list(list, self.issuer.public_key())?;
            check_dates(list, self.now)?;
            require(extensions::key_may(self.issuer, KeyUsage::crl_sign), faults::MAY_NOT_SIGN_LISTS)
        })
    }
}

fn check_dates(list: &List<'_>, now: i64) -> Verdict {
    require(list.next_update().is_none_or(|next| now < next.timestamp()), faults::LIST_EXPIRED)?;
    require(now >= list.last_update().timestamp(), faults::LIST_NOT_YET_VALID)
}

/// Whether the list can be read, and stands by itself: it is no delta, and has every reason and one issuer.
fn is_complete(list: &List<'_>) -> bool {
    const DELTA: &str = "2.5.29.27";
    list.tbs_cert_list.extensions_map().is_ok()
        && list.extensions().iter().all(|extension| match extension.parsed_extension() {
            ParsedExtension::IssuingDistributionPoint(scope) => {
                let kinds =
                    [scope.only_contains_user_certs, scope.only_contains_ca_certs, scope.only_contains_attribute_certs];
                let is_present = [scope.distribution_point.is_some(), kinds.contains(&true)];
                der::are_all_read(der::fields(extension.value), &is_present)
            }
            _ => extension.oid.to_id_string() != DELTA && extensions::is_read_whole(extension),
        })
}

fn is_understood(list: &List<'_>) -> bool {
    use ParsedExtension::{AuthorityKeyIdentifier, IssuingDistributionPoint};
    let mut critical = list.extensions().iter().filter(|extension| extension.critical);
    let mut of_entries = list.iter_revoked_certificates().flat_map(|entry| entry.extensions());
    critical.all(|extension| {
        matches!(extension.parsed_extension(), AuthorityKeyIdentifier(_) | IssuingDistributionPoint(_))
    }) && of_entries.all(|extension| !extension.critical && extension.parsed_extension().error().is_none())
}

fn is_in_scope(list: &List<'_>, certificate: &X509Certificate<'_>) -> bool {
    let Some(scope) = extension!(list, IssuingDistributionPoint) else { return true };
    let is_for_others = if certificate.is_ca() { scope.only_contains_user_certs } else { scope.only_contains_ca_certs };
    let points = extension!(certificate, CRLDistributionPoints).map_or(&[][..], |points| &points[..]);
    let is_pointed_at = |own: &DistributionPointName<'_>| {
        points.iter().filter(|point| point.crl_issuer.is_none()).any(|point| match (own, &point.distribution_point) {
            (DistributionPointName::FullName(own), Some(DistributionPointName::FullName(wanted))) => {
                own.iter().any(|name| wanted.contains(name))
            }
            (own, wanted) => wanted.as_ref() == Some(own),
        })
    };
    !is_for_others
        && !scope.only_contains_attribute_certs
        && scope.distribution_point.as_ref().is_none_or(is_pointed_at)
}
