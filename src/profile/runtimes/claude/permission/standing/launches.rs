//! What runs with no call, apart from hooks and servers.

use super::super::nodes::{distinct, text_of};
use super::super::setup::scopes::{Found, Scopes};
use crate::permission::{Launch, LaunchKind, wildcard_matches};
use crate::profile::runtimes::claude::HELPERS;
use crate::profile::servers::details;
use crate::profile::{Applied, load_time};
use crate::text::Span;
use std::collections::BTreeMap;

/// Variables that change which code runs, or where traffic and credentials go.
const POTENT_VARIABLES: &str = "PATH SHELL ENV BASH_ENV ZDOTDIR PROMPT_COMMAND EDITOR VISUAL PAGER BROWSER LD_* DYLD_* \
    NODE_OPTIONS NODE_PATH PYTHONPATH PYTHONSTARTUP PYTHONHOME PERL5OPT PERL5LIB RUBYOPT RUBYLIB JAVA_TOOL_OPTIONS \
    RUSTC_WRAPPER GIT_SSH* GIT_ASKPASS GIT_PAGER GIT_EDITOR GIT_EXTERNAL_DIFF GIT_CONFIG* SSH_ASKPASS \
    CLAUDE_CODE_SHELL* CLAUDE_ENV_FILE CLAUDE_CONFIG_DIR CLAUDE_CODE_USE_BEDROCK CLAUDE_CODE_USE_VERTEX \
    CLAUDE_CODE_USE_FOUNDRY ANTHROPIC_*URL ANTHROPIC_API_KEY ANTHROPIC_AUTH_TOKEN ANTHROPIC_CUSTOM_HEADERS \
    HTTP_PROXY HTTPS_PROXY ALL_PROXY NODE_EXTRA_CA_CERTS NODE_TLS_REJECT_UNAUTHORIZED SSL_CERT_* OTEL_EXPORTER_*ENDPOINT \
    NPM_CONFIG_REGISTRY PIP_*INDEX_URL UV_*INDEX* GOPROXY";

pub fn of_settings(scopes: &Scopes) -> Vec<Launch> {
    let launch = |kind, name: &str, runs: &str, found: &Found| {
        Launch::new(kind, name.to_owned(), runs.to_owned(), found.place.clone())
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
            launches.push(Launch { details: found.node.scalar().unwrap_or_default().to_owned(), ..variable });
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
        launches.push(Launch { details: details(found.node, &[]), ..marketplace });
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
    let mut launches = load_time::in_backticks(text, |span| file.place(span));
    launches.retain(|launch| {
        let before = &text[..launch.place.span.start - "!`".len()];
        before.is_empty() || before.ends_with(char::is_whitespace)
    });
    for (at, opener) in text.match_indices("```!") {
        let start = at + opener.len();
        let Some(length) = text[start..].find("```") else { break };
        let span = Span::at(start, length).trimmed(text);
        let runs = span.of(text).replace("\r\n", "\n");
        let place = file.place(span);
        launches.push(Launch::new(LaunchKind::LoadTime, String::new(), runs, place));
    }
    let body = file.entries.last().map_or(0, |entry| entry.span().end);
    launches.retain(|launch| launch.place.span.start >= body);
    launches
}
