//! The content of a `WebFetch(…)` rule.

use super::void::Void;
use crate::permission::wildcard_matches;

/// A host in lower case, which may hold `*`.
#[derive(Clone, Debug)]
pub struct DomainPattern(String);

impl DomainPattern {
    pub(super) fn parse(content: &str) -> Result<Self, Void> {
        let written = content.strip_prefix("domain:");
        let host = host_of(written.unwrap_or(content).trim());
        let meant = format!("domain:{host}");
        let Some(written) = written else {
            return Err(Void::inert("only the form `domain:HOST` works").instead(meant));
        };
        if host.is_empty() {
            return Err(Void::inert("it names no host"));
        }
        if !written.trim_end_matches('.').eq_ignore_ascii_case(&host) {
            return Err(Void::inert("only a host is compared, with no scheme, port, path or space").instead(meant));
        }
        Ok(Self(host))
    }

    pub fn text(&self) -> &str {
        &self.0
    }

    pub fn matches(&self, host: &str) -> bool {
        if self.0 == "*" {
            return true;
        }
        let domain = self.0.strip_prefix("*.");
        let mut labels = host.rsplit('.');
        let mut patterns = domain.unwrap_or(&self.0).rsplit('.');
        let ends_alike = patterns.all(|pattern| labels.next().is_some_and(|label| wildcard_matches(pattern, label)));
        ends_alike && labels.next().is_some() == domain.is_some()
    }
}

/// In lower case, without a port or a final dot.
pub fn host_of(url: &str) -> String {
    let rest = url.split_once("://").map_or(url, |(_, rest)| rest);
    let authority = rest.split(['/', '\\', '?', '#']).next().unwrap_or(rest);
    let address = authority.rsplit('@').next().unwrap_or(authority);
    let host = match address.rsplit_once(':') {
        Some((host, port)) if !port.contains(']') => host,
        _ => address,
    };
    host.trim_end_matches('.').to_lowercase()
}
