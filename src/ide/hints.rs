//! Inlay hints: where the applied value is not the written one, and the permissions that are left to their default.

use super::View;
use crate::analysis::summary::Summary;
use crate::finding::{Category, Severity};
use crate::model::File;
use crate::profile::{Breadth, Fallback, Key, Origin, Purpose, Refers, Setting, Shape};
use crate::rules::prose::redact;
use crate::text::{Span, line_around, shorten};

/// VS Code cuts the hints of a line off after this many.
const LABEL_CHARACTERS: usize = 43;

#[derive(Debug, PartialEq)]
pub struct Hint {
    pub offset: usize,
    pub label: String,
    pub tooltip: String,
}

/// How much a default matters, most first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Weight {
    Tools,
    OpenSwitch,
    Mode,
    ClosedSwitch,
}

pub fn hints(View { file, .. }: View) -> Vec<Hint> {
    let effective = file.effective();
    let Some(opener) = file.head.meant.opener else { return Vec::new() };
    match effective.loads {
        None => Vec::new(),
        Some(false) => {
            vec![Hint::new(opener.end, Summary::as_written(effective).verdict(), "Nothing in this file applies.")]
        }
        Some(true) => {
            let differences = effective.settings.all().filter_map(|setting| difference(file, setting));
            differences.chain(defaults(file)).collect()
        }
    }
}

impl Hint {
    fn new(offset: usize, label: &str, tooltip: &str) -> Self {
        let mut label = redact(label).into_owned();
        if !fits(&label) {
            label = shorten(&label, LABEL_CHARACTERS - 1).into_owned();
        }
        Self { offset, label, tooltip: redact(tooltip).into_owned() }
    }
}

fn fits(label: &str) -> bool {
    label.chars().count() <= LABEL_CHARACTERS && !label.contains(['\n', '\r'])
}

fn explain(setting: &Setting) -> String {
    format!("{} ({}). {}", setting.statement(), setting.origin.describe(), setting.key.doc)
}

fn plain_value(setting: &Setting) -> String {
    setting.applied().replace('`', "")
}

/// Beside a key whose applied value is not what it says.
fn difference(file: &File, setting: &Setting) -> Option<Hint> {
    let (grants, span) = (&file.effective().grants, setting.span?);
    let label = match (setting.origin, purpose_of(setting.key), &grants.tools) {
        (Origin::Absent, ..) => return None,
        (Origin::Written, Some(purpose), Some(tools)) => {
            let has_implied = purpose == Purpose::Allow && !grants.implied.is_empty();
            if !has_implied && !is_misread(file, span) {
                return None;
            }
            format!("→ holds {}", tools.describe())
        }
        (Origin::Written, ..) if !is_altered(file, setting) => return None,
        _ => format!("→ {}: {}", setting.key.name, plain_value(setting)),
    };
    Some(Hint::new(line_around(&file.text, span.start).end, &label, &explain(setting)))
}

fn is_misread(file: &File, entry: Span) -> bool {
    let serious = file.head.findings.iter().filter(|finding| finding.severity != Severity::Info);
    let mut spans = serious.filter(|finding| finding.rule.category == Category::Frontmatter).filter_map(|it| it.span);
    spans.any(|span| entry.start < span.start && span.start <= entry.end)
}

/// Whether a repair or an early closer changed a value that still counts as written.
fn is_altered(file: &File, setting: &Setting) -> bool {
    let Some(meant) = file.head.meant.entry(setting.key.name) else { return false };
    file.effective().broken_at.is_some() && meant.value.string().is_some() && Some(meant.span()) != setting.span
}

/// One hint on the closing fence, with as many defaults as fit. Its tooltip has them all.
fn defaults(file: &File) -> Option<Hint> {
    let fences = file.head.meant.fences?;
    let absent = file.effective().settings.all().filter(|setting| setting.origin == Origin::Absent);
    let mut notable: Vec<&Setting> = absent.filter(|setting| weight_of(setting.key).is_some()).collect();
    notable.sort_by_key(|setting| weight_of(setting.key));

    if notable.is_empty() {
        return None;
    }
    let row = |setting: &&Setting| format!("- {}: {}. {}", setting.key.name, setting.applied(), setting.key.doc);
    let rows: Vec<String> = notable.iter().map(row).collect();
    let tooltip = format!("These keys are absent, so their defaults apply.\n\n{}", rows.join("\n"));
    Some(Hint::new(fences.close.unwrap_or(fences.open).end, &defaults_label(&notable), &tooltip))
}

/// As many settings as fit. One that stands alone has its key, if there is room.
fn defaults_label(notable: &[&Setting]) -> String {
    let briefs: Vec<String> = notable.iter().map(|setting| brief(setting)).collect();
    for count in (2..=briefs.len()).rev() {
        let label = format!("defaults: {}", briefs[..count].join(" · "));
        if fits(&label) {
            return label;
        }
    }
    let with_key = format!("defaults: {}: {}", notable[0].key.name, gist(notable[0]));
    if fits(&with_key) { with_key } else { format!("defaults: {}", briefs[0]) }
}

/// The value up to its first comma.
fn gist(setting: &Setting) -> String {
    plain_value(setting).split(", ").next().unwrap_or_default().to_owned()
}

/// A default in words speaks for itself, and a bare value needs its key.
fn brief(setting: &Setting) -> String {
    match setting.key.default {
        Fallback::Unset(_) => gist(setting),
        _ => format!("{}: {}", setting.key.name, gist(setting)),
    }
}

fn purpose_of(key: &Key) -> Option<Purpose> {
    let Shape::Words(words) = key.shape else { return None };
    let Refers::Tools(list) = words.refers else { return None };
    Some(list.purpose)
}

/// `None` unless it is a permission key whose default says something. An empty list of hooks or servers does not.
fn weight_of(key: &Key) -> Option<Weight> {
    let breadth = key.permission?;
    if !key.is_supported() {
        return None;
    }
    match (breadth, key.default) {
        _ if purpose_of(key) == Some(Purpose::Allow) => Some(Weight::Tools),
        _ if matches!(key.shape, Shape::Either(Shape::Choice(_), _)) => Some(Weight::Tools),
        (Breadth::When(wide), Fallback::Bool(default)) if wide == default => Some(Weight::OpenSwitch),
        (Breadth::Ranked, _) | (_, Fallback::Text(_)) => Some(Weight::Mode),
        (_, Fallback::Bool(_)) => Some(Weight::ClosedSwitch),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use crate::ide::at_cursor;
    use crate::testing::{AGENT_MD, CLAUDE, Case, GEMINI, OPENCODE};

    fn labels(case: Case) -> Vec<String> {
        at_cursor(case, |view, _| super::hints(view)).into_iter().map(|hint| hint.label).collect()
    }

    #[test]
    fn hints_mark_differences_and_permission_defaults() {
        let agent = AGENT_MD.with("inherit_mcp: false\nhidden: true\nmodel: pro");
        assert_eq!(labels(agent), ["→ inheritMcp: true", "defaults: commandExecutionPolicy: ask"]);
        assert!(labels(CLAUDE.with("tools: Read, Bash(git *)")).contains(&"→ holds Bash, Read".to_owned()));
        assert!(
            labels(CLAUDE.with("color: a: b\nmodel: haiku # cheap")).contains(&"→ model: haiku # cheap".to_owned())
        );
    }

    #[test]
    fn the_defaults_lead_with_permissions_and_are_not_cut_off() {
        assert_eq!(labels(CLAUDE.with("")), ["defaults: every tool · the parent's mode"]);
        assert_eq!(labels(CLAUDE.with("tools: Read")), ["defaults: permissionMode: the parent's mode"]);
        assert_eq!(labels(GEMINI.with("")), ["defaults: tools: the parent's tools"]);
        assert_eq!(labels(OPENCODE.with("")), ["defaults: permission: everything is allowed"]);
    }

    #[test]
    fn a_file_that_says_everything_has_none() {
        assert!(labels(AGENT_MD.with("inheritMcp: false\nhidden: true\ncommandExecutionPolicy: ask")).is_empty());
    }
}
