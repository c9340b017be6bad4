//! What runs with no call, apart from hooks and servers.

use super::super::nodes::{distinct, fingerprint, text_of};
use super::super::setup::scopes::{Found, Scopes};
use crate::permission::{Launch, LaunchKind, wildcard_matches};
use crate::profile::Applied;
use crate::text::Span;
use std::collections::BTreeMap;

const HELPERS: &[&str] = &[
    "apiKeyHelper",
    "awsAuthRefresh",
    "awsCredentialExport",
    "gcpAuthRefresh",
    "otelHeadersHelper",
    "statusLine.command",
    "subagentStatusLine.command",
    "fileSuggestion.command",
];

/// Variables that change which code runs, or where traffic and credentials go.
const POTENT_VARIABLES: &str = "PATH SHELL ENV BASH_ENV ZDOTDIR PROMPT_COMMAND EDITOR VISUAL PAGER BROWSER LD_* DYLD_* \
    NODE_OPTIONS NODE_PATH PYTHONPATH PYTHONSTARTUP PYTHONHOME PERL5OPT PERL5LIB RUBYOPT RUBYLIB JAVA_TOOL_OPTIONS \
    RUSTC_WRAPPER GIT_SSH* GIT_ASKPASS GIT_PAGER GIT_EDITOR GIT_EXTERNAL_DIFF GIT_CONFIG* SSH_ASKPASS \
    CLAUDE_CODE_SHELL* CLAUDE_ENV_FILE CLAUDE_CONFIG_DIR CLAUDE_CODE_USE_BEDROCK CLAUDE_CODE_USE_VERTEX \
    CLAUDE_CODE_USE_FOUNDRY ANTHROPIC_*URL ANTHROPIC_API_KEY ANTHROPIC_AUTH_TOKEN ANTHROPIC_CUSTOM_HEADERS \
    HTTP_PROXY HTTPS_PROXY ALL_PROXY NODE_EXTRA_CA_CERTS NODE_TLS_REJECT_UNAUTHORIZED SSL_CERT_* OTEL_EXPORTER_*ENDPOINT \
    NPM_CONFIG_REGISTRY PIP_*INDEX_URL UV_*INDEX* GOPROXY";

pub fn of_settings(scopes: &Scopes) -> Vec<Launch> {
    let launch = |kind, name: &str, runs: &str, found: &Found| Launch {
        kind,
        name: name.to_owned(),
        runs: runs.to_owned(),
        details: String::new(),
        place: found.place.clone(),
    };
    let mut launches = Vec::new();
    for key in HELPERS {
        if let Some(found) = scopes.strongest(key)
            && let Some(command) = found.node.string()
            && !command.trim().is_empty()
        {
            launches.push(launch(LaunchKind::Helper, key.trim_end_matches(".command"), command, &found));
        }
    }
    for (name, found) in merged(scopes, "env") {
        if POTENT_VARIABLES.split(' ').any(|pattern| wildcard_matches(pattern, &name.to_uppercase())) {
            // The value may be a credential, so it is only compared.
            let variable = launch(LaunchKind::Helper, &format!("env.{name}"), &format!("{name}=…"), &found);
            launches.push(Launch { details: fingerprint(found.node, &[]), ..variable });
        }
    }
    for (name, found) in merged(scopes, "enabledPlugins") {
        if found.node.boolean() != Some(false) {
            launches.push(launch(LaunchKind::Plugin, name, name, &found));
        }
    }
    for (name, found) in merged(scopes, "extraKnownMarketplaces") {
        let Some(source) = found.node.get("source") else { continue };
        let address = ["repo", "url", "path", "package"].iter().find_map(|key| text_of(source, key));
        let marketplace = launch(LaunchKind::Plugin, &format!("marketplace {name}"), address.unwrap_or(name), &found);
        launches.push(Launch { details: fingerprint(found.node, &[]), ..marketplace });
    }
    launches
}

/// The entries of a map in all files together, in which the strongest file wins.
fn merged<'a>(scopes: &Scopes<'a>, key: &str) -> BTreeMap<&'a str, Found<'a>> {
    let mut entries = BTreeMap::new();
    for map in scopes.each(key) {
        entries.extend(distinct(map.node.entries()).map(|entry| (entry.key.as_str(), map.part(&entry.value))));
    }
    entries
}

/// The commands in the text of a skill or command: `` !`command` ``, and fenced blocks that open with `!`.
pub fn at_load_time(file: &Applied) -> Vec<Launch> {
    let text = file.text;
    let body = file.entries.last().map_or(0, |entry| entry.span().end);
    let inline = enclosed(text, "!`", "`").filter(|span| {
        let before = &text[..span.start - "!`".len()];
        before.is_empty() || before.ends_with(char::is_whitespace)
    });
    let spans = inline.chain(enclosed(text, "```!", "```")).filter(|span| span.start >= body);
    let launch = |span: Span| Launch {
        kind: LaunchKind::LoadTime,
        name: "on load".to_owned(),
        runs: span.of(text).replace("\r\n", "\n"),
        details: String::new(),
        place: file.place(span),
    };
    spans.map(|span| span.trimmed(text)).filter(|span| !span.is_empty()).map(launch).collect()
}

/// The text between each opener and the closer that follows it.
fn enclosed<'a>(text: &'a str, opener: &'a str, closer: &'a str) -> impl Iterator<Item = Span> + 'a {
    text.match_indices(opener).filter_map(move |(at, _)| {
        let start = at + opener.len();
        Some(Span::at(start, text[start..].find(closer)?))
    })
}
