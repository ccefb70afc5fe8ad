//! Builds the path from a peer's certificate to a trusted one, and checks it.

use rustls::SignatureScheme;
use rustls::pki_types::CertificateDer;
use x509_parser::prelude::{CertificateRevocationList, FromDer, ParsedExtension, X509Certificate, X509Version};

use super::faults::{self, Fault};
use super::trust::Trust;
use super::{name_constraints, names, signature};

/// Bounds the work that a peer's certificates can cause.
const MAX_DEPTH: usize = 32;

/// What the peer's certificate is being used for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Purpose {
    Server,
    Client,
}

/// A peer's certificate and as many of its issuers as could be found, leaf first.
pub(crate) struct Chain<'a> {
    links: Vec<X509Certificate<'a>>,
    /// Whether the last link is one of the trusted certificates.
    ends_trusted: bool,
    trust: &'a Trust,
    /// Seconds since the Unix epoch.
    now: i64,
}

impl<'a> Chain<'a> {
    /// Follows issuers from the first of `presented`, preferring trusted certificates to those that the peer sent.
    pub(crate) fn build(presented: &'a [CertificateDer<'a>], trust: &'a Trust, now: i64) -> Self {
        let mut chain = Self { links: Vec::new(), ends_trusted: false, trust, now };
        let mut next = presented.first().and_then(|der| super::parse(der));
        while let Some(link) = next.take() {
            chain.ends_trusted = trust.authorities.named(link.subject()).iter().any(|der| **der == *link.as_raw());
            let is_anchor = is_issued_by(&link, &link) || (chain.ends_trusted && trust.allows_partial_chain);
            if !is_anchor && chain.links.len() < MAX_DEPTH {
                let sent = if chain.ends_trusted { &[] } else { &presented[..presented.len().min(MAX_DEPTH)] };
                next = chain.issuer_among(trust.authorities.named(link.issuer()), &link);
                next = next.or_else(|| chain.issuer_among(sent, &link));
            }
            chain.links.push(link);
        }
        chain
    }

    /// Of several certificates with the issuer's name, one whose key fits is taken, and then one that is valid now.
    fn issuer_among(
        &self,
        candidates: &'a [CertificateDer<'a>],
        subject: &X509Certificate<'_>,
    ) -> Option<X509Certificate<'a>> {
        let is_new =
            |der: &&CertificateDer<'_>| self.links.iter().chain([subject]).all(|link| *link.as_raw() != ***der);
        let parsed = candidates.iter().filter(is_new).filter_map(|der| super::parse(der));
        let mut issuers: Vec<_> = parsed.filter(|issuer| is_issued_by(subject, issuer)).collect();
        // Nothing is computed for a single candidate.
        issuers.sort_by_cached_key(|issuer| {
            (!signature::is_signed_by_key(subject, issuer.public_key()), self.check_dates(issuer).is_err())
        });
        issuers.into_iter().next()
    }

    /// The certificates, as DER.
    pub(crate) fn certificates(&self) -> impl Iterator<Item = &'a [u8]> {
        self.links.iter().map(X509Certificate::as_raw)
    }

    /// Checks everything but the host name.
    ///
    /// OpenSSL goes on after a fault and Node reports the last, so the checks run here in the reverse of its order.
    pub(crate) fn verify(&self, purpose: Purpose) -> Result<(), Fault> {
        let top = self.links.last().ok_or(faults::NO_ISSUER)?;
        let reaches_root = is_issued_by(top, top);
        let is_anchored = self.ends_trusted && (reaches_root || self.trust.allows_partial_chain);
        for (depth, link) in self.links.iter().enumerate() {
            self.check_names(depth, link)?;
        }
        for (depth, link) in self.links.iter().enumerate() {
            self.check_link(link, self.links.get(depth + 1), reaches_root || is_anchored)?;
        }
        if !self.trust.revocation_lists.is_empty() {
            for (depth, link) in self.links.iter().enumerate() {
                self.check_revocation(link, self.links.get(depth + 1).unwrap_or(link))?;
            }
        }
        for (depth, link) in self.links.iter().enumerate().rev() {
            self.check_strength(depth, link)?;
            self.check_role(depth, link, purpose)?;
            check_extensions(link)?;
        }
        match self.links.len() {
            _ if is_anchored => Ok(()),
            1 => Err(faults::SELF_SIGNED_LEAF),
            _ if reaches_root => Err(faults::SELF_SIGNED_ROOT),
            _ if self.ends_trusted => Err(faults::NO_ISSUER),
            _ => Err(faults::NO_LOCAL_ISSUER),
        }
    }

    fn check_names(&self, depth: usize, link: &X509Certificate<'_>) -> Result<(), Fault> {
        let is_reissued_authority = depth > 0 && names::same(link.subject(), link.issuer());
        if is_reissued_authority {
            return Ok(());
        }
        self.links[depth + 1..].iter().try_for_each(|authority| name_constraints::check(link, depth == 0, authority))
    }

    fn check_link(
        &self,
        link: &X509Certificate<'_>,
        issuer: Option<&X509Certificate<'_>>,
        is_complete: bool,
    ) -> Result<(), Fault> {
        match issuer {
            Some(issuer) => {
                self.check_dates(link)?;
                if !signature::is_signed_by_key(link, issuer.public_key()) {
                    return Err(faults::BAD_SIGNATURE);
                }
                require(may_sign_certificates(issuer), faults::MAY_NOT_SIGN)
            }
            None if is_complete => self.check_dates(link),
            None if self.links.len() == 1 => self.check_dates(link).and(Err(faults::LONE_LEAF)),
            None => Ok(()),
        }
    }

    fn check_dates(&self, certificate: &X509Certificate<'_>) -> Result<(), Fault> {
        let validity = certificate.validity();
        require(self.now <= validity.not_after.timestamp(), faults::EXPIRED)?;
        require(self.now >= validity.not_before.timestamp(), faults::NOT_YET_VALID)
    }

    fn check_revocation(&self, link: &X509Certificate<'_>, issuer: &X509Certificate<'_>) -> Result<(), Fault> {
        let lists = self.trust.revocation_lists.iter().filter_map(|der| CertificateRevocationList::from_der(der).ok());
        let list = (lists.map(|(_, list)| list).filter(|list| names::same(list.issuer(), link.issuer())))
            .max_by_key(|list| list.last_update().timestamp())
            .ok_or(faults::NO_LIST)?;
        require(list.iter_revoked_certificates().all(|revoked| *revoked.serial() != link.serial), faults::REVOKED)?;
        let is_genuine = signature::scheme_of(&list.signature_algorithm).is_some_and(|scheme| {
            signature::verify(issuer.public_key(), scheme, list.tbs_cert_list.as_ref(), &list.signature_value.data)
        });
        require(is_genuine, faults::BAD_LIST_SIGNATURE)?;
        require(list.next_update().is_none_or(|next| self.now <= next.timestamp()), faults::LIST_EXPIRED)?;
        require(self.now >= list.last_update().timestamp(), faults::LIST_NOT_YET_VALID)
    }

    fn check_strength(&self, depth: usize, link: &X509Certificate<'_>) -> Result<(), Fault> {
        if self.trust.allows_weak {
            return Ok(());
        }
        // Nothing rests on the signature of the last certificate.
        let is_top = depth + 1 == self.links.len();
        let uses_sha1 = signature::scheme_of(&link.signature_algorithm) == Some(SignatureScheme::RSA_PKCS1_SHA1);
        require(is_top || !uses_sha1, faults::WEAK_DIGEST)?;
        require(!signature::is_weak_key(link), if depth == 0 { faults::WEAK_LEAF_KEY } else { faults::WEAK_ISSUER_KEY })
    }

    /// Whether a certificate may do what its place in the chain has it doing.
    fn check_role(&self, depth: usize, link: &X509Certificate<'_>, purpose: Purpose) -> Result<(), Fault> {
        let extended = link.extended_key_usage().ok().flatten().map(|extension| extension.value);
        let serves =
            extended.is_none_or(|uses| if purpose == Purpose::Server { uses.server_auth } else { uses.client_auth });
        let usage = link.key_usage().ok().flatten().map(|extension| extension.value);
        if depth == 0 {
            let fits = usage.is_none_or(|uses| {
                uses.digital_signature()
                    || uses.key_agreement()
                    || (purpose == Purpose::Server && uses.key_encipherment())
            });
            return require(serves && fits, faults::WRONG_PURPOSE);
        }
        let constraints = link.basic_constraints().ok().flatten().map(|extension| extension.value);
        if let Some(limit) = constraints.and_then(|constraints| constraints.path_len_constraint) {
            let between = self.links[1..depth].iter().filter(|below| !names::same(below.subject(), below.issuer()));
            require(between.count() <= limit as usize, faults::PATH_TOO_LONG)?;
        }
        // Roots from before basic constraints existed are authorities without saying so.
        let is_old_root = depth + 1 == self.links.len()
            && (usage.is_some() || (link.version() == X509Version::V1 && is_issued_by(link, link)));
        let is_authority = constraints.map_or(is_old_root, |constraints| constraints.ca);
        require(serves && is_authority && may_sign_certificates(link), faults::WRONG_PURPOSE)
    }
}

fn require(holds: bool, fault: Fault) -> Result<(), Fault> {
    if holds { Ok(()) } else { Err(fault) }
}

fn may_sign_certificates(certificate: &X509Certificate<'_>) -> bool {
    certificate.key_usage().is_ok_and(|usage| usage.is_none_or(|usage| usage.value.key_cert_sign()))
}

/// Whether `subject` names `issuer` as its issuer. The signature is not looked at.
pub(crate) fn is_issued_by(subject: &X509Certificate<'_>, issuer: &X509Certificate<'_>) -> bool {
    let wanted = subject.iter_extensions().find_map(|extension| match extension.parsed_extension() {
        ParsedExtension::AuthorityKeyIdentifier(authority) => authority.key_identifier.as_ref(),
        _ => None,
    });
    let actual = issuer.iter_extensions().find_map(|extension| match extension.parsed_extension() {
        ParsedExtension::SubjectKeyIdentifier(identifier) => Some(identifier),
        _ => None,
    });
    wanted.zip(actual).is_none_or(|(wanted, actual)| wanted.0 == actual.0)
        && names::same(subject.issuer(), issuer.subject())
}

/// Refuses extensions that are repeated, unreadable where they limit the certificate, or critical and not understood.
fn check_extensions(certificate: &X509Certificate<'_>) -> Result<(), Fault> {
    let limits_are_readable = certificate.extensions_map().is_ok()
        && certificate.basic_constraints().is_ok()
        && certificate.key_usage().is_ok()
        && certificate.extended_key_usage().is_ok()
        && certificate.subject_alternative_name().is_ok()
        && certificate.name_constraints().is_ok();
    require(limits_are_readable, faults::MALFORMED)?;
    let is_understood = |extension: &ParsedExtension<'_>| {
        use ParsedExtension as Extension;
        matches!(
            extension,
            Extension::BasicConstraints(_)
                | Extension::KeyUsage(_)
                | Extension::ExtendedKeyUsage(_)
                | Extension::SubjectAlternativeName(_)
                | Extension::NameConstraints(_)
                | Extension::CRLDistributionPoints(_)
                | Extension::CertificatePolicies(_)
                | Extension::PolicyConstraints(_)
                | Extension::PolicyMappings(_)
                | Extension::InhibitAnyPolicy(_)
        )
    };
    let mut critical = certificate.iter_extensions().filter(|extension| extension.critical);
    require(critical.all(|extension| is_understood(extension.parsed_extension())), faults::UNKNOWN_CRITICAL)
}
