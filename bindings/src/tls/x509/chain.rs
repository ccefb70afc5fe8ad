//! Builds the path from a peer's certificate to a trusted one, and checks it.

use rustls::pki_types::CertificateDer;
use x509_parser::asn1_rs::{Any, Tag};
use x509_parser::prelude::X509Certificate;

use super::extensions::{self, Purpose, extension, is_issued_by};
use super::faults::{self, Verdict, require};
use super::revocation::{self, Coverage};
use super::second_opinion::{self, Opinion};
use super::trust::{Authority, Standing, Trust};
use super::{der, name_constraints, names, signature};

/// Bounds the work that a peer's certificates can cause.
const MAX_DEPTH: usize = 32;

struct Link<'a> {
    certificate: X509Certificate<'a>,
    /// Absent unless it is one of the trusted certificates.
    standing: Option<Standing>,
}

/// A peer's certificate and as many of its issuers as could be found, leaf first.
pub(crate) struct Chain<'a> {
    links: Vec<Link<'a>>,
    purpose: Purpose,
    trust: &'a Trust,
    /// Seconds since the Unix epoch.
    now: i64,
}

impl<'a> Chain<'a> {
    /// Follows issuers from the first of `presented`. As in OpenSSL, trusted certificates are preferred to those that
    /// the peer sent, and a choice is never taken back.
    pub(crate) fn build(presented: &'a [CertificateDer<'a>], purpose: Purpose, trust: &'a Trust, now: i64) -> Self {
        let mut chain = Self { links: Vec::new(), purpose, trust, now };
        let mut next = presented.first().and_then(|der| chain.sent(der));
        while let Some(link) = next {
            chain.links.push(link);
            next = chain.next_issuer(&presented[..presented.len().min(MAX_DEPTH)]);
        }
        // The peer's own copy of a certificate ends the chain only if there is nowhere to go from it.
        let is_leaf_enough = trust.allows_partial_chain && !chain.is_anchored();
        if let Some(leaf) = chain.links.first_mut()
            && (is_leaf_enough || is_issued_by(&leaf.certificate, &leaf.certificate))
            && let Some(twin) = trust.authorities.iter().find_map(|set| set.find(&leaf.certificate))
        {
            leaf.standing = Some(twin.standing(purpose));
            chain.links.truncate(1);
        }
        chain
    }

    fn sent(&self, der: &'a [u8]) -> Option<Link<'a>> {
        Some(Link { certificate: super::parse(der)?, standing: None })
    }

    fn trusted(&self, authority: &'a Authority) -> Option<Link<'a>> {
        Some(Link { certificate: super::parse(&authority.der)?, standing: Some(authority.standing(self.purpose)) })
    }

    fn next_issuer(&self, presented: &'a [CertificateDer<'a>]) -> Option<Link<'a>> {
        let top = self.links.last()?;
        if self.links.len() == MAX_DEPTH || self.is_anchored() || is_issued_by(&top.certificate, &top.certificate) {
            return None;
        }
        let namesakes = self.trust.authorities.iter().flat_map(|set| set.named(top.certificate.issuer()));
        let sent = presented.iter().filter(|_| top.standing.is_none()).filter_map(|der| self.sent(der));
        self.issuer_among(namesakes.filter_map(|authority| self.trusted(authority)), &top.certificate)
            .or_else(|| self.issuer_among(sent, &top.certificate))
    }

    /// The first issuer of `subject` that is valid now, or else the one that expires last.
    fn issuer_among(
        &self,
        candidates: impl Iterator<Item = Link<'a>>,
        subject: &X509Certificate<'_>,
    ) -> Option<Link<'a>> {
        let is_new = |link: &Link<'_>| self.certificates().all(|der| der != link.certificate.as_raw());
        candidates.filter(|link| is_new(link) && is_issued_by(subject, &link.certificate)).min_by_key(|link| {
            let expiry = link.certificate.validity().not_after.timestamp();
            self.check_dates(&link.certificate).err().map(|_| -expiry)
        })
    }

    /// Whether the last link may end a chain.
    fn is_anchored(&self) -> bool {
        self.links.last().is_some_and(|Link { certificate, standing }| match standing {
            Some(Standing::Trusted) => true,
            Some(Standing::Unmarked) => self.trust.allows_partial_chain || is_issued_by(certificate, certificate),
            Some(Standing::Rejected) | None => false,
        })
    }

    /// The certificates, as DER.
    pub(crate) fn certificates(&self) -> impl Iterator<Item = &'a [u8]> {
        self.links.iter().map(|link| link.certificate.as_raw())
    }

    /// Checks everything but the host name.
    pub(crate) fn verify(&self) -> Verdict {
        let path: Vec<_> = self.links.iter().map(|link| &link.certificate).collect();
        let lists = revocation::parse(&self.trust.revocation_lists);
        // A root cannot revoke itself.
        let has_root = path.last().is_some_and(|top| is_issued_by(top, top));
        let must_be_covered =
            if self.trust.revocation_lists.is_empty() { 0 } else { path.len() - usize::from(has_root) };
        let coverage: Vec<_> = (0..must_be_covered)
            .map(|depth| Coverage::find(path[depth], self.issuer_of(depth), &lists, self.now))
            .collect();
        let opinion = second_opinion::ask(&path, self.purpose, &coverage, self.now);
        self.check(&coverage, opinion == Opinion::Valid)?;
        opinion.into_verdict()
    }

    /// The last link is its own issuer.
    fn issuer_of(&self, depth: usize) -> &X509Certificate<'a> {
        &self.links[(depth + 1).min(self.links.len() - 1)].certificate
    }

    /// OpenSSL goes on after a fault and Node reports the last, so the checks run here in the reverse of its order.
    fn check(&self, coverage: &[Coverage<'_>], are_signatures_verified: bool) -> Verdict {
        let top = self.links.last().ok_or(faults::NO_ISSUER)?;
        let reaches_root = is_issued_by(&top.certificate, &top.certificate);
        let depths = || 0..self.links.len();
        depths().try_for_each(|depth| self.check_names(depth))?;
        for pair in self.links.windows(2) {
            let (subject, issuer) = (&pair[0].certificate, &pair[1].certificate);
            self.check_dates(subject)?;
            // ring, and so webpki, takes signatures from keys that anybody can sign for.
            if !are_signatures_verified || signature::has_small_order(issuer.public_key()) {
                signature::check_certificate(subject, issuer.public_key())?;
            }
            require(extensions::may_sign_certificates(issuer), faults::MAY_NOT_SIGN)?;
        }
        let may_end_here = reaches_root || self.is_anchored() || self.trust.allows_partial_chain;
        if may_end_here || self.links.len() == 1 {
            self.check_dates(&top.certificate)?;
            require(may_end_here, faults::LONE_LEAF)?;
        }
        coverage.iter().rev().try_for_each(Coverage::check)?;
        depths().rev().try_for_each(|depth| self.check_strength(depth))?;
        depths().rev().try_for_each(|depth| self.check_role(depth))?;
        match self.links.len() {
            _ if self.is_anchored() => {}
            1 if reaches_root => Err(faults::SELF_SIGNED_LEAF)?,
            _ if reaches_root => Err(faults::SELF_SIGNED_ROOT)?,
            _ if top.standing.is_some() => Err(faults::NO_ISSUER)?,
            _ => Err(faults::NO_LOCAL_ISSUER)?,
        }
        require(self.trust.level.allows_key(&self.links[0].certificate), faults::WEAK_LEAF_KEY)
    }

    fn check_names(&self, depth: usize) -> Verdict {
        let subject = &self.links[depth].certificate;
        if depth > 0 && is_reissued(subject) {
            return Ok(());
        }
        let mut above = self.links[depth + 1..].iter();
        above.try_for_each(|authority| name_constraints::check(subject, depth == 0, &authority.certificate))
    }

    fn check_dates(&self, certificate: &X509Certificate<'_>) -> Verdict {
        let [is_start_exact, is_end_exact] = exact_dates(certificate).unwrap_or_default();
        let validity = certificate.validity();
        require(is_end_exact, faults::BAD_END)?;
        require(self.now < validity.not_after.timestamp(), faults::EXPIRED)?;
        require(is_start_exact, faults::BAD_START)?;
        require(self.now >= validity.not_before.timestamp(), faults::NOT_YET_VALID)
    }

    fn check_strength(&self, depth: usize) -> Verdict {
        let (certificate, level) = (&self.links[depth].certificate, self.trust.level);
        // Nothing rests on the signature of the last certificate.
        require(depth + 1 == self.links.len() || level.allows_signature(certificate), faults::WEAK_DIGEST)?;
        require(depth == 0 || level.allows_key(certificate), faults::WEAK_ISSUER_KEY)
    }

    /// Whether a certificate may do what its place in the chain has it doing.
    fn check_role(&self, depth: usize) -> Verdict {
        let Link { certificate, standing } = &self.links[depth];
        if let Some(limit) = extension!(certificate, BasicConstraints).and_then(|limits| limits.path_len_constraint) {
            let between = self.links[..depth].iter().skip(1).filter(|below| !is_reissued(&below.certificate));
            require(between.count() <= limit as usize, faults::PATH_TOO_LONG)?;
        }
        let serves = match standing {
            Some(Standing::Trusted) => true,
            Some(Standing::Rejected) => false,
            _ => extensions::serves(certificate, self.purpose, depth == 0),
        };
        require(serves, faults::WRONG_PURPOSE)?;
        require(
            self.links.len() == 1 || !signature::has_explicit_curve(certificate.public_key()),
            faults::EXPLICIT_CURVE,
        )?;
        let is_old_root = depth + 1 == self.links.len() && extensions::is_implied_authority(certificate);
        require(depth == 0 || is_old_root || extensions::is_authority(certificate), faults::NOT_AN_AUTHORITY)?;
        extensions::check_understood(certificate)
    }
}

/// Whether an authority has certified itself, as it does to change its key.
pub(super) fn is_reissued(certificate: &X509Certificate<'_>) -> bool {
    names::same(certificate.subject(), certificate.issuer())
}

/// Whether the start and the end are written in UTC and to the second, the one form that a certificate may use.
fn exact_dates(certificate: &X509Certificate<'_>) -> Option<[bool; 2]> {
    let fields = der::fields(certificate.tbs_certificate.as_ref())?;
    // The signature algorithm and the issuer come first.
    let validity = fields.iter().filter(|field| field.tag() == Tag::Sequence).nth(2)?;
    let [start, end] = &der::values(validity.data)?[..] else { return None };
    let is_exact = |time: &Any<'_>| {
        let digits = if time.tag() == Tag::UtcTime { "YYMMDDHHMMSS" } else { "YYYYMMDDHHMMSS" }.len();
        time.data.len() == digits + 1 && time.data.ends_with(b"Z")
    };
    Some([is_exact(start), is_exact(end)])
}
