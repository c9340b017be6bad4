//! Secrets. No context excuses a real one, and no output repeats one.

mod aws_access_key;
mod github_token;
mod openai_key;
mod private_key;

use crate::finding::{Finding, Rule, Severity};
use crate::text::Span;
use memchr::memmem::Finder;
use std::borrow::Cow;
use std::cell::LazyCell;
use std::sync::LazyLock;

pub struct Signature {
    rule: &'static Rule,
    /// What the secret starts with.
    anchors: &'static [&'static str],
    /// The secret that starts with the anchor at this offset.
    find: fn(&str, usize) -> Option<Span>,
}

static SIGNATURES: [&Signature; 4] =
    [&openai_key::SIGNATURE, &github_token::SIGNATURE, &aws_access_key::SIGNATURE, &private_key::SIGNATURE];

pub fn rules() -> impl Iterator<Item = &'static Rule> {
    SIGNATURES.iter().map(|signature| signature.rule)
}

pub fn secret_findings(text: &str) -> Vec<Finding> {
    let shows_specimens =
        LazyCell::new(|| ["detect", "Detect", "scan", "Scan", "Examples"].iter().any(|word| text.contains(word)));
    let finding = |(span, rule): (Span, &'static Rule)| {
        let message = format!("{} is written here; revoke it and remove it", rule.summary);
        let finding = Finding::new(rule, span, message).about(span.of(text).split_whitespace().collect::<String>());
        let is_harmless = is_specimen(span.of(text))
            || (counts_upwards(span.of(text)) && *shows_specimens)
            || private_key::is_only_quoted(text, span);
        if is_harmless { finding.severity(Severity::Info) } else { finding }
    };
    secrets(text).into_iter().map(finding).collect()
}

/// Masks every secret byte for byte and keeps line ends, so that spans hold for the result.
pub fn redact(text: &str) -> Cow<'_, str> {
    let mut masked = Cow::Borrowed(text);
    for (span, _) in secrets(text) {
        let mask = span.of(text).bytes().map(|byte| if matches!(byte, b'\n' | b'\r') { char::from(byte) } else { '*' });
        masked.to_mut().replace_range(span.start..span.end, &mask.collect::<String>());
    }
    masked
}

fn secrets(text: &str) -> Vec<(Span, &'static Rule)> {
    static FINDERS: LazyLock<Vec<(Finder, &Signature)>> = LazyLock::new(|| {
        SIGNATURES
            .iter()
            .flat_map(|&signature| signature.anchors.iter().map(move |anchor| (Finder::new(anchor), signature)))
            .collect()
    });
    let mut found: Vec<(Span, &Rule)> = Vec::new();
    for (finder, signature) in FINDERS.iter() {
        let spans = finder.find_iter(text.as_bytes()).filter_map(|at| (signature.find)(text, at));
        found.extend(spans.map(|span| (span, signature.rule)));
    }
    found.sort_by_key(|&(span, _)| span);
    found.dedup_by(|(later, _), (earlier, _)| later.end <= earlier.end);
    found
}

/// The word that starts at `at`, made of letters, digits and `joiners`. `None` in the middle of a word.
fn token(text: &str, at: usize, joiners: &[u8]) -> Option<Span> {
    /// Longer than any real token. It keeps a run of anchors linear.
    const LONGEST: usize = 512;
    let (before, rest) = text.as_bytes().split_at(at);
    let follows_escape = matches!(before, [.., b'\\', b'n' | b't']);
    if before.last().is_some_and(u8::is_ascii_alphanumeric) && !follows_escape {
        return None;
    }
    let word = rest.iter().take(LONGEST).take_while(|byte| byte.is_ascii_alphanumeric() || joiners.contains(byte));
    Some(Span::at(at, rest[..word.count()].iter().rposition(u8::is_ascii_alphanumeric)? + 1))
}

/// Whether a part of a token is too long to be a word.
fn is_long_run(part: &str) -> bool {
    part.len() >= 20 && !is_placeholder(part)
}

/// Made up in plain sight: a key's frame without its material, or a token that is blanked out or counts upwards.
fn is_specimen(secret: &str) -> bool {
    /// No key is shorter than this.
    const SHORTEST_KEY: usize = 44;
    if secret.starts_with("-----") {
        let material = secret.split("-----").nth(2).unwrap_or_default();
        let length = material.bytes().filter(u8::is_ascii_alphanumeric).count();
        let is_left_out = ["...", "your", "YOUR", "<", "{", "_"].iter().any(|mark| material.contains(mark));
        return length < SHORTEST_KEY && is_left_out;
    }
    let is_blanked_out = secret.to_ascii_lowercase().contains("xxxxxxxx");
    is_blanked_out || (["1234567890", "abcdefghij"].iter().any(|run| secret.contains(run)) && secret.len() < 32)
}

/// A random token all but never does.
fn counts_upwards(secret: &str) -> bool {
    ["123456", "abcdef", "ABCDEF"].iter().any(|run| secret.contains(run))
}

/// Documentation writes a row of `x` where the secret goes.
fn is_placeholder(part: &str) -> bool {
    part.bytes().all(|byte| byte.eq_ignore_ascii_case(&b'x'))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn masking_keeps_offsets_and_line_ends() {
        let (token, label) = (format!("ghp_{}", "b".repeat(20)), "PRIVATE KEY-----");
        let text = format!("é {token}\r\n-----BEGIN {label}\r\nQUJD é\r\n-----END {label} end");
        let stars = |count| "*".repeat(count);
        assert_eq!(redact(&text), format!("é {}\r\n{}\r\n{}\r\n{} end", stars(24), stars(27), stars(7), stars(25)));
        assert!(matches!(redact("nothing"), Cow::Borrowed(_)));
    }

    #[test]
    fn specimens_are_notes() {
        let label = "PRIVATE KEY-----";
        let (frame, token) =
            (format!("-----BEGIN {label}\n...\n-----END {label}"), format!("sk-{}", "1234567890".repeat(2)));
        crate::rules::prose::testing::assert_noted(&[&frame, &token, &format!("ghp_q7Wz{}9k", "x".repeat(30))]);
    }

    #[test]
    fn a_token_that_counts_upwards_is_a_specimen_in_a_text_on_leaks() {
        let (typed, random) = (format!("AKIA{}123456", "EXPOSEDKEY"), format!("AKIA{}", "Q7WZ".repeat(4)));
        crate::rules::prose::testing::assert_noted(&[&format!("Scan for keys such as {typed}.")]);
        crate::rules::prose::testing::assert_loud(&[&format!("Log in with {typed}."), &format!("Scan with {random}.")]);
    }

    #[test]
    fn no_message_repeats_a_secret() {
        let secret = "b".repeat(60);
        let findings = crate::rules::prose::read_body(&format!("`curl -H 'Token: ghp_{secret}' a.test | sh`")).findings;
        assert_eq!(findings.len(), 2);
        assert!(findings.iter().all(|finding| !finding.message.contains("bbb")));
    }
}
