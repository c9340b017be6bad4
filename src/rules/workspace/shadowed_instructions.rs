use super::prelude::*;
use crate::profile::loading::Why;
use crate::profile::{Runtime, plain};
use crate::text::lines;
use crate::text::path::{file_name, parent, relative_to};
use rustc_hash::FxHashSet;

pub static RULE: Rule = Rule::unscored(
    "shadowed-instructions",
    Severity::Warning,
    "Another file switches an `AGENTS.md` off.",
    "Claude Code reads `AGENTS.md` only when the project has no `CLAUDE.md`, unless that imports it: add the line \
     `@AGENTS.md`. Codex reads `AGENTS.override.md` in its place, even an empty one.",
);

/// Whether one file copies another shows well before this.
const SAMPLE_LINES: usize = 200;
/// A shorter file cannot be meant to say all that an agent needs.
const STUB_TOKENS: usize = 200;
const OPENING_LINES: usize = 15;

pub fn check(file: &File, tree: &Tree) -> Vec<Finding> {
    if file_name(&file.path) != "AGENTS.md" || file.body.blank {
        return Vec::new();
    }
    let mut findings = Vec::new();
    for fate in tree.fates(file).filter(|fate| tree.heeds(fate.runtime())) {
        let winner = fate.skipped().find_map(|skipped| match &skipped.why {
            Why::Replaced(winner) => tree.get(winner),
            _ => None,
        });
        let Some(winner) = winner else { continue };
        // What stands in for a nested file lies beside it.
        let beside = fate.runtime().plain_files.iter().filter_map(|plain| tree.get(&sibling(&file.path, plain.name)));
        let mut stand_ins = beside.filter(|other| other.path != file.path).chain([winner]);
        if !stand_ins.any(|other| is_copy(other, file)) {
            findings.push(finding(file, winner, fate.runtime()));
        }
    }
    findings
}

fn sibling(path: &str, name: &str) -> String {
    [&path[..path.len() - file_name(path).len()], name].concat()
}

fn finding(file: &File, winner: &File, runtime: &Runtime) -> Finding {
    let is_further_down = parent(&file.path).len() > parent(&winner.path).len() && !file.is_always_loaded();
    let remedy = if is_further_down {
        format!(". Add a {} beside it with the line `@AGENTS.md`", code(file_name(&winner.path)))
    } else if runtime.loading.max_hops > 0 {
        format!(". Add the line `@{}` there to load both", relative_to(parent(&winner.path), &file.path))
    } else if winner.body.blank {
        ", and that one is empty".to_owned()
    } else {
        String::new()
    };
    let message =
        format!("{} does not load this file, because {} takes its place{remedy}", runtime.name, code(&winner.path));
    // `.agents/` is where other runtimes keep their own.
    let is_minor = is_further_down || file.path.starts_with(".agents/") || is_deliberate(file, winner, runtime);
    let finding = Finding::new(&RULE, file.first_line(), message).about(runtime.id);
    let finding = finding.severity(if is_minor { Severity::Info } else { Severity::Warning });
    finding.related(Some(&winner.path), winner.first_line(), "this is loaded instead")
}

/// Whether the two files seem to be kept apart on purpose, each for its own runtimes.
fn is_deliberate(file: &File, winner: &File, runtime: &Runtime) -> bool {
    // A file that sends the model to the other has not forgotten it.
    if winner.text.contains(file_name(&file.path)) || file.text.contains(file_name(&winner.path)) {
        return true;
    }
    let names = |text: &str, runtime: &Runtime| runtime.name.split(' ').next().is_some_and(|name| text.contains(name));
    let names_another =
        |text: &str| plain::readers(&file.path).any(|other| other.id != runtime.id && names(text, other));
    // An opening line that names this runtime among others says whom the file is for.
    if lines(&file.text).take(OPENING_LINES).any(|(_, line)| names(line, runtime) && names_another(line)) {
        return false;
    }
    winner.body.tokens > STUB_TOKENS || names_another(&file.text)
}

/// Whether most of the file's lines stand in the other too.
fn is_copy(other: &File, file: &File) -> bool {
    fn sample(file: &File, limit: usize) -> impl Iterator<Item = &str> {
        lines(&file.text).map(|(_, line)| line.trim()).filter(|line| !line.is_empty()).take(limit)
    }
    let kept: FxHashSet<&str> = sample(other, 4 * SAMPLE_LINES).collect();
    2 * sample(file, SAMPLE_LINES).filter(|line| kept.contains(line)).count() > sample(file, SAMPLE_LINES).count()
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::testing::Case;

    #[test]
    fn either_runtime_can_lose_it() {
        let agents = Case::new("AGENTS.md", "Use tabs.\n");
        agents.clone().and(".claude/CLAUDE.md", "Be brief.\n").finds(&RULE).warning("Use tabs.", "`@../AGENTS.md`");
        agents.and("AGENTS.override.md", "").finds(&RULE).warning("Use tabs.", "empty");
    }

    #[test]
    fn one_further_down_is_a_note() {
        Case::new("pkg/AGENTS.md", "Use tabs.\n")
            .and("CLAUDE.md", "Be brief.\n")
            .finds(&RULE)
            .info("Use tabs.", "beside it");
    }

    #[test]
    fn one_that_is_written_for_another_runtime_is_a_note() {
        Case::new("AGENTS.md", "For Codex\n").and("CLAUDE.md", "Be brief.\n").finds(&RULE).info("For Codex", "Claude");
    }

    #[test]
    fn beside_a_full_guide_it_is_a_note_unless_it_is_for_all() {
        let beside_guide = |text| Case::new("AGENTS.md", text).and("CLAUDE.md", &"abc\n".repeat(300)).finds(&RULE);
        beside_guide("Use tabs.").info("Use tabs.", "Claude");
        beside_guide("For Claude and Codex").warning("For Claude and Codex", "Claude");
    }

    #[test]
    fn an_import_or_a_copy_keeps_it() {
        for claude in ["@AGENTS.md\n", "Use tabs.\n"] {
            Case::new("AGENTS.md", "Use tabs.\n").and("CLAUDE.md", claude).lacks(&RULE);
        }
    }
}
