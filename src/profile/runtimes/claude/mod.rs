//! Claude Code.

mod agent;
mod context;
mod hooks;
mod imports;
pub mod permission;
mod settings;
mod skill;
mod tools;

pub use agent::{AGENT, PLUGIN_AGENT};
pub use settings::{MANIFEST, MCP, PLUGIN_HOOKS, PLUGIN_SETTINGS, SETTINGS, STATE};
pub use skill::{COMMAND, SKILL};

use super::prelude::*;
use crate::syntax::node::Style;
use crate::syntax::rewrite::Rewrite;
use crate::syntax::yaml;
use serde_json::Value as Json;

const OBSERVED: &Evidence = &Evidence::new(Basis::Observed, "Claude Code 2.1.358");

static RUNTIME: Runtime = Runtime {
    manifests: &[
        Manifest { path: ".claude-plugin/plugin.json", declares: |_, manifest| own_manifest(manifest) },
        Manifest { path: ".claude-plugin/marketplace.json", declares: |_, manifest| marketplace(manifest) },
    ],
    plain_files: &[PlainFile::own("CLAUDE.md"), PlainFile::own("CLAUDE.local.md"), PlainFile::borrowed("AGENTS.md")],
    loading: &context::LOADING,
    in_home: &[
        ".claude.json",
        ".claude/settings.json",
        ".claude/CLAUDE.md",
        ".claude/agents",
        ".claude/commands",
        ".claude/rules",
        ".claude/skills",
    ],
    interactive: "Without a `defaultMode`, an interactive Claude Code starts in `auto`, where a model judges much of what is asked here.",
    actors: Some(permission::actors),
    ..Runtime::new("claude", "Claude Code")
};

/// One path, or a list of them.
fn paths(listed: &Json) -> impl Iterator<Item = &str> {
    listed.as_array().map_or(std::slice::from_ref(listed), Vec::as_slice).iter().filter_map(Json::as_str)
}

fn plugin(root: &str, manifest: &Json) -> Vec<Declared> {
    let mut declared = Vec::new();
    for (key, kind) in [("agents", Kind::Agent), ("commands", Kind::Command), ("skills", Kind::Skill)] {
        for path in paths(&manifest[key]) {
            declared.push(Declared::Listed { plugin: root.to_owned(), kind, path: path.to_owned() });
        }
    }
    for (key, profile) in [("hooks", PLUGIN_HOOKS.id), ("mcpServers", MCP.id)] {
        for path in paths(&manifest[key]) {
            declared.push(Declared::Settings { plugin: root.to_owned(), profile, path: path.to_owned() });
        }
    }
    declared.push(Declared::Plugin(root.to_owned()));
    declared
}

fn own_manifest(manifest: &Json) -> Vec<Declared> {
    let mut declared = plugin(".", manifest);
    for (key, kind) in [("agents", Kind::Agent), ("commands", Kind::Command)] {
        if manifest[key].is_array() || manifest[key].is_string() {
            declared.push(Declared::Replaced(kind));
        }
    }
    if !paths(&manifest["agents"]).all(|path| path.starts_with("./") && path.ends_with(".md")) {
        let why = "the whole plugin is refused unless its manifest lists each of its `agents` as `./PATH.md`";
        declared.push(Declared::Refused(why));
    }
    declared
}

fn marketplace(manifest: &Json) -> Vec<Declared> {
    let base = manifest["metadata"]["pluginRoot"].as_str();
    let mut declared = Vec::new();
    for entry in manifest["plugins"].as_array().into_iter().flatten() {
        let Some(source) = entry["source"].as_str() else { continue };
        let root = match base {
            Some(base) if !source.starts_with("./") => format!("{base}/{source}"),
            _ => source.to_owned(),
        };
        declared.extend(plugin(&root, entry));
    }
    declared
}

const DIALECT: Dialect = Dialect {
    closer: Closer::Anywhere,
    allows_unindented_values: false,
    allows_duplicate_keys: true,
    null_is_absent: true,
    repair: Repair::Rewrite(Rewrite { quotes: repair_quotes, as_block: false, tab: Some("  ") }, None),
    repair_fails_on_crlf_comments: true,
    // Its parser lets a plain value start with a comma.
    bare_values: Some(Rewrite { quotes: |_, value| value.starts_with(',') && !value.contains(": "), ..QUOTE_STARS }),
    ..Dialect::STRICT
};

/// The repair rewrites every such line, not only the faulty one, so comments join their values.
fn repair_quotes(key: &str, value: &str) -> bool {
    let is_special = value.contains(": ") || value.contains(SPECIAL);
    let is_quoted = ['"', '\''].iter().any(|&quote| value.starts_with(quote) && value.ends_with(quote));
    let is_valid = || {
        value.starts_with(['[', '"', '\''])
            && yaml::parse(value, &|at| at).is_ok_and(|node| node.list().is_some() || node.style == Style::Quoted)
    };
    key.bytes().all(|b| b.is_ascii_alphabetic() || b == b'_' || b == b'-') && is_special && !is_quoted && !is_valid()
}

const SPECIAL: [char; 13] = ['{', '}', '[', ']', '*', '&', '#', '!', '|', '>', '%', '@', '`'];

const MODEL: Key =
    model(&["inherit", "opus", "sonnet", "haiku", "fable", "best", "opusplan", "sonnet[1m]", "opus[1m]"])
        .translations(&[Translation::new("model", "default", "inherit")]);

/// The settings whose value is a command that runs with no call.
pub const HELPERS: &[&str] = &[
    "apiKeyHelper",
    "awsAuthRefresh",
    "awsCredentialExport",
    "gcpAuthRefresh",
    "otelHeadersHelper",
    "statusLine.command",
    "subagentStatusLine.command",
    "fileSuggestion.command",
];

const SHELLS: Choices = Choices::exact(&[Choice::new("bash", "Bash."), Choice::new("powershell", "PowerShell.")]);

const EFFORTS: Choices = Choices::any_case(&[
    Choice::new("low", "The least thinking."),
    Choice::new("medium", "Some thinking."),
    Choice::new("high", "More thinking."),
    Choice::new("xhigh", "Much more thinking."),
    Choice::new("max", "The most thinking."),
]);

const EFFORT: Key =
    Key::new("effort", Shape::Either(&Shape::Count, &Shape::Choice(&EFFORTS)), "How hard the model thinks.")
        .advisory()
        .default(Fallback::Unset("the parent's"))
        .off(&["inherit", "default", "auto"])
        .mistaken_as(synonyms::EFFORT);

const PATHS: Key = Key::new(
    "paths",
    Shape::Words(&Words {
        refers: Refers::Globs(GlobStyle::Gitignore),
        string: Some(Split::CommasOutsideBraces),
        list: Some(Split::CommasOutsideBraces),
    }),
    "It applies only once a matching file is read or written.",
)
.default(Fallback::Unset("it applies whatever files are used"))
.role(Role::Scope)
.mistaken_as(synonyms::GLOBS);

/// `None` if the paths leave no file out.
fn scoped(paths: &Value) -> Option<Grants> {
    let is_everything = paths.texts().all(|glob| glob == "**");
    if is_everything { None } else { Some(Grants::on_match(GlobStyle::Gitignore, paths.texts())) }
}

pub static RULE: Profile = Profile {
    locations: &[Location::home(&[".claude/rules"], Files::MARKDOWN)],
    dialect: DIALECT,
    keys: &[PATHS.default(Fallback::Unset("it is always loaded"))],
    on_broken: OBSERVED.shows(Outcome::FieldsLost),
    grants: |settings, _| scoped(settings.value("paths")).unwrap_or(Grants::activated(Activation::Always)),
    ..Profile::new("claude-rule", &RUNTIME, Kind::Rule, OBSERVED)
};
