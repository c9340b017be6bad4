//! Inlay hints, where applied differs from written and for permissions left to their default; and the code lens.

use crate::analysis::summary;
use crate::finding::{Category, Severity};
use crate::model::File;
use crate::profile::{Breadth, Fallback, Key, Origin, Purpose, Refers, Setting, Shape};
use crate::rules::prose::redact;
use crate::text::{Span, line_around, shorten};

const LABEL_CHARACTERS: usize = 60;

#[derive(Debug, PartialEq)]
pub struct Hint {
    pub offset: usize,
    pub label: String,
    pub tooltip: String,
}

pub fn hints(file: &File) -> Vec<Hint> {
    let (effective, Some(fences)) = (file.effective(), file.head.meant.fences) else { return Vec::new() };
    if effective.loads != Some(true) {
        let hint = Hint {
            offset: fences.open.end,
            label: summary::verdict(effective).into(),
            tooltip: "Nothing in this file applies.".into(),
        };
        return Vec::from_iter((effective.loads == Some(false)).then_some(hint));
    }
    let is_misread = |span: Span| {
        let mut findings = file
            .head
            .findings
            .iter()
            .filter(|f| f.rule.category == Category::Frontmatter && f.severity != Severity::Info);
        findings.any(|finding| finding.span.is_some_and(|at| span.start < at.start && at.start <= span.end))
    };
    // The defaults share the closing fence's line, and some editors put no space between hints.
    let mut leads = std::iter::once("defaults: ").chain(std::iter::repeat(" · "));
    let hints = effective.settings.all.iter().filter_map(|setting| {
        let (name, tools) = (setting.key.name, effective.grants.tools.as_ref().map(|tools| tools.describe()));
        let value = setting.applied().replace('`', "");
        let (offset, label) = match (setting.origin, setting.span) {
            (Origin::Absent, _) if is_notable(setting.key) => {
                (fences.close.unwrap_or(fences.open).end, format!("{}{name}: {value}", leads.next()?))
            }
            (Origin::Written, Some(span)) if lists_tools(setting.key).is_some() && tools.is_some() => {
                let has_implied =
                    lists_tools(setting.key) == Some(Purpose::Allow) && !effective.grants.implied.is_empty();
                (has_implied || is_misread(span))
                    .then_some((line_around(&file.text, span.start).end, format!("→ holds {}", tools?)))?
            }
            (Origin::Written, _) if !is_altered(file, setting) => return None,
            (_, Some(span)) => (line_around(&file.text, span.start).end, format!("→ {name}: {value}")),
            (_, None) => return None,
        };
        let tooltip = format!("{} ({}). {}", setting.statement(), setting.origin.describe(), setting.key.doc);
        Some(Hint {
            offset,
            label: shorten(&redact(&label), LABEL_CHARACTERS).into(),
            tooltip: redact(&tooltip).into(),
        })
    });
    hints.collect()
}

/// Whether a repair or an early closer changed a value that still counts as written.
fn is_altered(file: &File, setting: &Setting) -> bool {
    let meant = file.head.meant.entry(setting.key.name).filter(|entry| entry.value.string().is_some());
    file.effective().broken_at.is_some() && meant.is_some_and(|entry| Some(entry.span()) != setting.span)
}

fn lists_tools(key: &Key) -> Option<Purpose> {
    match key.shape {
        Shape::Words(words) => {
            if let Refers::Tools(list) = words.refers {
                Some(list.purpose)
            } else {
                None
            }
        }
        _ => None,
    }
}

/// A permission key whose default says something. An empty list of hooks or servers does not.
fn is_notable(key: &Key) -> bool {
    let has_value = matches!(key.default, Fallback::Bool(_) | Fallback::Text(_));
    let is_open = lists_tools(key) == Some(Purpose::Allow) || matches!(key.shape, Shape::Either(Shape::Choice(_), _));
    key.permission.is_some() && key.is_supported() && (has_value || is_open || key.permission == Some(Breadth::Ranked))
}

/// One line on what the file can do, for the top of its frontmatter.
pub fn lens(file: &File) -> Option<(Span, String)> {
    let fences = file.head.meant.fences.filter(|_| !file.profile().keys.is_empty())?;
    Some((
        fences.open,
        format!("{} · {}", file.profile().id, redact(&summary::headline(file.effective()).replace('`', ""))),
    ))
}

#[cfg(test)]
mod tests {
    use crate::ide::at_cursor;
    use crate::testing::{AGENT_MD, CLAUDE, Case};

    fn labels(case: Case) -> Vec<String> {
        at_cursor(case, |view, _| super::hints(view.file)).into_iter().map(|hint| hint.label).collect()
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
    fn a_file_that_says_everything_has_none() {
        assert!(labels(AGENT_MD.with("inheritMcp: false\nhidden: true\ncommandExecutionPolicy: ask")).is_empty());
    }
}
