//! Finds credentials in a JSON or TOML file by the names beside them. It errs towards masking too much.

use super::node::{Data, Entry, Node};
use crate::text::Span;
use regex::bytes::Regex;
use std::borrow::Cow;
use std::sync::LazyLock;

/// Stands for a credential in a parsed value. It is no `*`, which a permission rule would read as a wildcard.
pub const MASK: &str = "••••••••";

/// Each alternative captures the credential alone, between ASCII marks. Unicode classes would be slow to compile.
const PATTERN: &str = concat!(
    // "API_KEY": "…"
    r#"(?i-u)(?:^|[\s{,."'])[a-z0-9_-]*(?:[_-]key|apikey|accesskey|token|secret|password|passwd|authorization|cookie|[_-]pat|[_-]pass|[_-]pwd)["']?[ \t]*[:=][ \t]*(?:"((?:[^"\\\n]|\\.){6,})"|'([^'\n]{6,})')"#,
    // key=…, "--token", "…" and Bearer …
    r#"|(?:(?:key|token|secret|password)(?:=|: )(?:\\?["'])?|--[a-z-]*(?:key|token|secret|password)(?:",\s*"| )|(?:bearer|basic) )([a-z0-9_.+/~=-]{12,})"#,
    // scheme://user:…@host
    r#"|://[^\s:/@"']*:([^\s/@"']+)@"#,
);

pub fn spans(text: &str) -> Vec<Span> {
    static CREDENTIAL: LazyLock<Regex> = LazyLock::new(|| Regex::new(PATTERN).expect("the pattern is valid"));
    if !may_hold_one(text) {
        return Vec::new();
    }
    let found = CREDENTIAL.captures_iter(text.as_bytes()).filter_map(|groups| groups.iter().skip(1).flatten().next());
    found.map(|value| Span::from(value.range())).filter(|value| !is_reference(value.of(text))).collect()
}

/// Most files have none of the words, and need no regular expression.
fn may_hold_one(text: &str) -> bool {
    const NAMES: [&str; 10] =
        ["key", "token", "secret", "password", "passwd", "pass", "authorization", "cookie", "pat", "pwd"];
    let text = text.to_ascii_lowercase();
    let ends_a_name = |(at, name): (usize, &str)| text[at + name.len()..].starts_with(['"', '\'', ':', '=', ' ', '\t']);
    let has_name = |name: &&str| text.contains(name) && text.match_indices(name).any(ends_a_name);
    let has_user = |address: &str| address.split(['"', ' ', '/']).next().is_some_and(|host| host.contains('@'));
    NAMES.iter().any(has_name)
        || text.contains("bearer ")
        || text.contains("basic ")
        || (text.contains('@') && text.split("://").skip(1).any(has_user))
}

/// Whether the value only says where the credential is kept.
fn is_reference(value: &str) -> bool {
    let value = value.trim_start_matches("Bearer ");
    value.starts_with(['$', '%']) || ["${", "{env:", "{file:", "op://"].iter().any(|mark| value.contains(mark))
}

/// Masks byte for byte, so that spans hold for the result.
pub fn mask_text(text: &str) -> Cow<'_, str> {
    let mut masked = Cow::Borrowed(text);
    for span in spans(text) {
        masked.to_mut().replace_range(span.start..span.end, &"*".repeat(span.len()));
    }
    masked
}

/// Masks the parsed values, so that nothing that is made from them can show a credential.
pub fn mask_entries(entries: &mut [Entry], text: &str) {
    let spans = spans(text);
    if !spans.is_empty() {
        entries.iter_mut().for_each(|entry| mask_node(&mut entry.value, &spans, text));
    }
}

fn mask_node(node: &mut Node, spans: &[Span], text: &str) {
    match &mut node.data {
        Data::List(items) => items.iter_mut().for_each(|item| mask_node(item, spans, text)),
        Data::Map(entries) => entries.iter_mut().for_each(|entry| mask_node(&mut entry.value, spans, text)),
        Data::Scalar(value) => {
            for span in within(spans, node.span).iter().take(64) {
                let written = span.of(text);
                // With an escape in it, the value differs from what is written.
                let unescaped: String = serde_json::from_str(&format!("\"{written}\"")).unwrap_or_default();
                if !unescaped.is_empty() && value.contains(&unescaped) {
                    *value = value.replace(&unescaped, MASK);
                } else if written.contains('\\') && !value.contains(written) {
                    *value = MASK.to_owned();
                }
                *value = value.replace(written, MASK);
            }
        }
    }
}

/// Those of the sorted `spans` that start inside `outer`.
pub fn within(spans: &[Span], outer: Span) -> &[Span] {
    let start = spans.partition_point(|span| span.start < outer.start);
    &spans[start..spans.partition_point(|span| span.start < outer.end)]
}

#[cfg(test)]
mod tests {
    use super::*;

    fn found(text: &str) -> Vec<&str> {
        spans(text).into_iter().map(|span| span.of(text)).collect()
    }

    #[test]
    fn a_credential_is_known_by_the_name_beside_it() {
        assert_eq!(found(r#"{"DB_PASSWORD": "hunter two", "X-Api-Key":"abcdef12"}"#), ["hunter two", "abcdef12"]);
        assert_eq!(found("env.SLACK_TOKEN = 'xoxb-123'"), ["xoxb-123"]);
        assert_eq!(found(r#"["--api-key", "0123456789abcdef", "postgres://me:s3cret@db/x"]"#).len(), 2);
        assert_eq!(found(r#""https://a.test/mcp?apiKey=0123456789abcdef&x=1""#), ["0123456789abcdef"]);
    }

    #[test]
    fn references_and_ordinary_settings_are_left_alone() {
        let text = r#"{"TOKEN": "${GITHUB_TOKEN}", "Authorization": "Bearer $KEY", "apiKeyHelper": "bin/key.sh",
            "MAX_TOKENS": "32000000", "gh auth token": "deny"}"#;
        assert!(found(text).is_empty());
    }

    #[test]
    fn a_credential_with_an_escape_leaves_the_rest_of_its_value() {
        let text = r#"{"allow": "Bash(curl * X_TOKEN='ab\\cdefgh')", "DB_PASSWORD": "hunter\"two"}"#;
        let keys = crate::syntax::frontmatter::Frontmatter::read(text, crate::syntax::format::Format::JSON);
        let values: Vec<_> = keys.entries.iter().filter_map(|entry| entry.value.scalar()).collect();
        assert_eq!(values, ["Bash(curl * X_TOKEN='••••••••')", "••••••••"]);
    }
}
