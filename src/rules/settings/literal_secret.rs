use super::prelude::*;
use crate::finding::Category;
use crate::model::File;
use crate::rules::prose::{redact, secret_findings};
use crate::syntax::credentials;
use crate::syntax::node::Entry;
use crate::text::{Span, code};
use std::borrow::Cow;

pub static RULE: Rule = Rule {
    id: "literal-secret",
    severity: Severity::Error,
    category: Category::Secret,
    penalty: 20,
    summary: "A credential is written out in `env` or `headers`.",
    description: "Everyone who can read the file can use it. Revoke it, and refer to an environment variable instead. \
        In a local file, which is not meant to be committed, it is only a note.",
};

const HOLDERS: [&str; 4] = ["env", "environment", "headers", "http_headers"];
/// Words that people write where their credential goes.
const PLACEHOLDERS: [&str; 16] = [
    "your",
    "here",
    "xxx",
    "example",
    "placeholder",
    "change",
    "replace",
    "dummy",
    "fake",
    "test",
    "sample",
    "redacted",
    "12345",
    "...",
    "***",
    "<",
];
const SHORTEST: usize = 16;

/// The secrets of a JSON or TOML file: those of a known form anywhere, and others by their place and name.
pub fn check(path: &str, text: &str, entries: &[Entry]) -> Vec<Finding> {
    let mut findings = secret_findings(text);
    let known: Vec<Span> = findings.iter().filter_map(|finding| finding.span).collect();
    let suspects = credentials::spans(text);
    for variable in variables(entries) {
        let Some(&span) = credentials::within(&suspects, variable.value.span).first() else { continue };
        let is_reported = !credentials::within(&known, variable.value.span).is_empty();
        if !is_reported && looks_real(span.of(text)) && !is_published(&variable.key) {
            let message = format!("{} holds a credential; revoke it and refer to a variable", code(&variable.key));
            findings.push(Finding::new(&RULE, span, message).about(span.of(text)));
        }
    }
    if path.ends_with(".local.json") {
        for finding in &mut findings {
            finding.severity = Severity::Info;
            finding.message = "A credential is written here, so this file must never be committed".to_owned();
        }
    }
    findings
}

/// The entries of each `env` and `headers`, at any depth.
fn variables(entries: &[Entry]) -> Vec<&Entry> {
    let mut holders: Vec<&Entry> = entries.iter().collect();
    for entry in entries {
        entry.value.walk(&mut |node| holders.extend(node.entries()));
    }
    holders.retain(|holder| HOLDERS.contains(&holder.key.as_str()));
    holders.into_iter().flat_map(|holder| holder.value.entries()).collect()
}

/// Generated credentials are long, and have a run of letters and digits that no word has.
fn looks_real(value: &str) -> bool {
    let value = value.rsplit(' ').next().unwrap_or(value).to_ascii_lowercase();
    let is_random = |run: &str| {
        run.len() >= 8 && run.contains(|c: char| c.is_ascii_digit()) && run.contains(|c: char| c.is_ascii_alphabetic())
    };
    let is_path = value.starts_with(['/', '.', '~']) || value.contains(":\\");
    value.len() >= SHORTEST
        && !is_path
        && value.split(|c: char| !c.is_ascii_alphanumeric()).any(is_random)
        && !PLACEHOLDERS.iter().any(|word| value.contains(word))
}

/// Some keys are made to be handed to every browser.
fn is_published(name: &str) -> bool {
    ["PUBLIC", "PUBLISHABLE", "ANON"].iter().any(|word| name.to_ascii_uppercase().contains(word))
}

/// Some version of the file's text, with every secret masked byte for byte.
pub fn redact_file<'a>(file: &File, text: &'a str) -> Cow<'a, str> {
    if file.is_data() { Cow::Owned(redact(&credentials::mask_text(text)).into_owned()) } else { redact(text) }
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::testing::Case;

    fn server(path: &str, variable: &str) -> Case {
        Case::new(path, &format!(r#"{{"mcpServers": {{"a": {{"command": "a", "env": {{{variable}}}}}}}}}"#))
    }

    #[test]
    fn a_generated_value_under_a_telling_name_is_reported() {
        let variable = r#""SEARCH_API_KEY": "9f8a7b6c5d4e3f2a1b0c""#;
        server(".mcp.json", variable).finds(&RULE).error("9f8a7b6c5d4e3f2a1b0c", "`SEARCH_API_KEY`");
        server(".claude/settings.local.json", variable).finds(&RULE).info("9f8a7b6c5d4e3f2a1b0c", "never be committed");
    }

    #[test]
    fn references_and_placeholders_are_not() {
        for value in ["${SEARCH_API_KEY}", "your-api-key-goes-here-1", "postgres", "./keys/service0account1.json"] {
            server(".mcp.json", &format!(r#""SEARCH_API_KEY": "{value}""#)).lacks(&RULE);
        }
    }
}
