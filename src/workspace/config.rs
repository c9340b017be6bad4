//! `.agentmd.yaml`. docs/configuration.md describes the format.

use super::{Error, Source, Unsafe, legacy};
use crate::analysis::policy::{FailOn, PathPattern, Policy, Suppression};
use crate::effective::Accepted;
use crate::finding::Severity;
use crate::profile::{self, PROFILES, runtimes};
use crate::syntax::node::{Entry, Node};
use crate::syntax::yaml;
use crate::text::spelling::{fold, near_miss};
use crate::text::{LineIndex, Span, code, code_list};
use serde::Deserialize;

pub const FILE: &str = crate::analysis::policy::CONFIG_FILE;
/// Every file that the policy is read from.
pub const FILES: [&str; 3] = [FILE, legacy::POLICY_FILE, legacy::IGNORE_FILE];
const VERSION: &str = "1";
const MAX_BYTES: usize = 1024 * 1024;
const KEYS: [&str; 12] = [
    "version",
    "exclude",
    "profiles",
    "rules",
    "extra_keys",
    "extra_tools",
    "runtimes",
    "suppressions",
    "fail_under",
    "max_drop",
    "fail_on",
    "fail_on_new_errors",
];
const SUPPRESSION_KEYS: [&str; 4] = ["rule", "reason", "paths", "expires"];

#[derive(Default, Deserialize)]
#[serde(default)]
struct Written {
    exclude: Option<Vec<String>>,
    profiles: Option<serde_yaml::Mapping>,
    rules: Option<std::collections::BTreeMap<String, Level>>,
    extra_keys: Option<Vec<String>>,
    extra_tools: Option<Vec<String>>,
    runtimes: Option<Vec<String>>,
    suppressions: Option<Vec<WrittenSuppression>>,
    fail_under: Option<u32>,
    max_drop: Option<u32>,
    fail_on: Option<Vec<FailOn>>,
    fail_on_new_errors: Option<bool>,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Level {
    Error,
    Warning,
    Info,
    Off,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct WrittenSuppression {
    pub rule: String,
    pub reason: String,
    pub paths: Option<Vec<String>>,
    pub expires: Option<String>,
}

/// Today in UTC, as `YYYY-MM-DD`.
pub fn today() -> String {
    time::OffsetDateTime::now_utc().date().to_string()
}

/// The policy of a source. AgentConfigScore's files count too, and `.agentmd.yaml` wins where both set a threshold.
pub fn load(source: &dyn Source, today: &str) -> Result<Policy, Error> {
    let policy = load_even_if_expired(source, today)?;
    legacy::refuse_expired(&policy)?;
    Ok(policy)
}

/// For the base of a comparison, where an expired entry is past mending.
pub fn load_even_if_expired(source: &dyn Source, today: &str) -> Result<Policy, Error> {
    let mut policy = Policy::default();
    for path in FILES {
        let text = match source.read(path) {
            Ok(content) => content.text.ok().filter(|text| text.len() <= MAX_BYTES),
            Err(Unsafe::Missing) => continue,
            Err(why) => return Err(why.at(path)),
        };
        let failed = |Problem(line, message)| Error::Config { path, line, message };
        let text = text.ok_or_else(|| failed("it has to be UTF-8 text of at most 1 MiB".to_owned().into()))?;
        match path {
            FILE => parse(&text, today).map(|parsed| policy = parsed),
            legacy::POLICY_FILE => legacy::add_policy(&mut policy, &text, today).map_err(Problem::from),
            _ => legacy::add_ignores(&mut policy, &text).map_err(Problem::from),
        }
        .map_err(failed)?;
        policy.sources.push((path, text));
    }
    Ok(policy)
}

/// What is wrong, and on which line if that is known.
struct Problem(Option<usize>, String);

impl From<String> for Problem {
    fn from(message: String) -> Self {
        Self(None, message)
    }
}

fn parse(text: &str, today: &str) -> Result<Policy, Problem> {
    let at =
        |span: Span, message: &str| Problem(Some(LineIndex::new(text).position(span.start).line), message.to_owned());
    // Our parser goes first: it has the limits that serde_yaml lacks, and it knows where each key is.
    let root = yaml::parse(text, &|at| at).map_err(|error| at(error.span, &error.message))?;
    if root.is_null() {
        return Ok(Policy::default());
    }
    let entries = root.map().ok_or_else(|| at(root.span, "it has to be a map of settings"))?;
    let value_of = |key| entries.iter().find(|entry| entry.key == key).map(|entry| &entry.value);
    if let Some(version) = value_of("version").filter(|version| version.scalar() != Some(VERSION)) {
        return Err(at(
            version.span,
            &format!("this agentmd reads `version: {VERSION}` only; a higher one needs a newer agentmd"),
        ));
    }
    let listed = value_of("suppressions").and_then(Node::list).unwrap_or_default();
    let nested = listed.iter().filter_map(Node::map).map(|entries| (entries, &SUPPRESSION_KEYS[..]));
    for (entries, known) in std::iter::once((entries, &KEYS[..])).chain(nested) {
        if let Some(Entry { key, key_span, .. }) = entries.iter().find(|entry| !known.contains(&entry.key.as_str())) {
            return Err(at(*key_span, &unknown("key", key, known.iter().copied())));
        }
    }
    if let Some((_, later)) = crate::syntax::node::duplicates(entries).first() {
        return Err(at(later.key_span, &format!("{} is written twice", code(&later.key))));
    }
    let written: Written =
        serde_yaml::from_str(text.trim_start_matches('\u{feff}')).map_err(|error| error.to_string())?;
    let suppressions = written.suppressions.unwrap_or_default().into_iter().zip(listed).map(|(written, node)| {
        let span = node.map().and_then(|entries| entries.first()).map_or(node.span, Entry::span);
        suppression(written, glob, (FILE, span), today).map_err(|message| at(span, &message))
    });
    Ok(Policy {
        exclude: collect(written.exclude, |pattern| glob(&pattern))?,
        profiles: collect(written.profiles, profile_by_glob)?,
        severities: collect(written.rules, |(id, level)| Ok((rule_id(&id)?, level.severity())))?,
        accepted: Accepted {
            keys: written.extra_keys.unwrap_or_default(),
            tools: written.extra_tools.unwrap_or_default(),
        },
        runtimes: collect(written.runtimes, |name| runtime_id(&name))?,
        suppressions: suppressions.collect::<Result<_, _>>()?,
        fail_under: floor(written.fail_under)?,
        max_drop: written.max_drop,
        fail_on: written.fail_on,
        fail_on_new_errors: written.fail_on_new_errors,
        sources: Vec::new(),
    })
}

impl Level {
    fn severity(self) -> Option<Severity> {
        match self {
            Self::Error => Some(Severity::Error),
            Self::Warning => Some(Severity::Warning),
            Self::Info => Some(Severity::Info),
            Self::Off => None,
        }
    }
}

fn collect<I: IntoIterator, T>(
    items: Option<I>,
    read: impl Fn(I::Item) -> Result<T, String>,
) -> Result<Vec<T>, String> {
    items.into_iter().flatten().map(read).collect()
}

/// "unknown key `x`", with the nearest name or else all of them.
pub fn unknown<'a>(what: &str, written: &str, known: impl Iterator<Item = &'a str> + Clone) -> String {
    let is_part = |name: &&str| {
        fold(written).len() > 3 && (fold(name).starts_with(&fold(written)) || fold(written).starts_with(&fold(name)))
    };
    match near_miss(written, known.clone()).or_else(|| known.clone().find(is_part)) {
        Some(meant) => format!("unknown {what} {}; did you mean `{meant}`?", code(written)),
        None => format!("unknown {what} {}; known are {}", code(written), code_list(known, "and")),
    }
}

pub fn glob(pattern: &str) -> Result<PathPattern, String> {
    let is_usable =
        !pattern.trim_matches(['/', ' ']).is_empty() && !pattern.starts_with('!') && pattern.matches('{').count() <= 4;
    if is_usable {
        Ok(PathPattern::Glob(pattern.to_owned()))
    } else {
        Err(format!("{} is no usable glob: it is empty, negated or has over 4 groups of braces", code(pattern)))
    }
}

fn profile_by_glob(
    (pattern, id): (serde_yaml::Value, serde_yaml::Value),
) -> Result<(PathPattern, &'static profile::Profile), String> {
    let (pattern, id) = pattern.as_str().zip(id.as_str()).ok_or("`profiles` maps each glob to a profile id")?;
    Ok((glob(pattern)?, profile_by_id(id)?))
}

pub fn profile_by_id(id: &str) -> Result<&'static profile::Profile, String> {
    profile::by_id(id).ok_or_else(|| unknown("profile", id, PROFILES.iter().map(|profile| profile.id)))
}

pub fn rule_id(id: &str) -> Result<&'static str, String> {
    let ids: Vec<&str> = crate::rules::all().map(|rule| rule.id).collect();
    ids.iter().copied().find(|known| *known == id).ok_or_else(|| unknown("rule", id, ids.iter().copied()))
}

/// Takes the product's name too: `claude-code`, `gemini-cli`, `copilot-cli`.
fn runtime_id(name: &str) -> Result<&'static str, String> {
    let folded = fold(name);
    let bare = folded.trim_start_matches("github").trim_end_matches("cli");
    let ids: Vec<&str> = runtimes().map(|runtime| runtime.id).collect();
    let found = runtimes().find(|runtime| fold(runtime.id) == bare || fold(runtime.name) == folded);
    found.map(|runtime| runtime.id).ok_or_else(|| unknown("runtime", name, ids.iter().copied()))
}

pub(super) fn floor(fail_under: Option<u32>) -> Result<Option<u32>, String> {
    if fail_under > Some(100) { Err("`fail_under` has to be from 0 to 100".into()) } else { Ok(fail_under) }
}

pub(super) fn suppression(
    written: WrittenSuppression,
    pattern: fn(&str) -> Result<PathPattern, String>,
    source: (&'static str, Span),
    today: &str,
) -> Result<Suppression, String> {
    let WrittenSuppression { rule, reason, paths, expires } = written;
    let reason = reason.trim().to_owned();
    if !(1..=500).contains(&reason.chars().count()) {
        return Err("a suppression needs a `reason` of 1 to 500 characters".into());
    }
    if paths.as_ref().is_some_and(Vec::is_empty) {
        return Err("a suppression's `paths` cannot be empty; leave it out to cover every file".into());
    }
    let format = time::macros::format_description!("[year]-[month]-[day]");
    if let Some(date) = expires.as_ref().filter(|date| date.len() != 10 || time::Date::parse(date, format).is_err()) {
        return Err(format!("`expires` has to be a date such as 2031-03-31, not {}", code(date)));
    }
    let is_expired = expires.as_deref().is_some_and(|date| date < today);
    Ok(Suppression {
        rule: rule_id(&rule)?,
        reason,
        expires,
        is_expired,
        paths: collect(paths, |path| pattern(&path))?,
        source,
    })
}
