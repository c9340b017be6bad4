use super::prelude::*;
use crate::profile::Runtime;
use crate::profile::loading::{Sent, When};
use crate::text::count;

pub static RULE: Rule = Rule::unscored(
    "sent-twice",
    Severity::Warning,
    "A runtime sends the same text twice in every session.",
    "Gemini CLI inlines a file as often as it is imported. Copilot CLI loads `AGENTS.md` by itself, and again for \
     each file that imports it. Remove the second import. If another runtime needs it, as Claude Code needs \
     `@AGENTS.md` in `CLAUDE.md`, this is only a note: a link in place of the importing file is sent once.",
);

/// Less than this is not worth a change.
const NOTABLE_TOKENS: usize = 250;

/// Reports the import that brings in a text which arrives by another way too.
pub fn check(file: &File, tree: &Tree) -> Vec<Finding> {
    let mut findings = Vec::new();
    for fate in tree.fates(file).filter(|fate| tree.heeds(fate.runtime())) {
        for (via, sent) in fate.names_sent().filter(|(_, sent)| sent.occasion.when == When::Start) {
            let Some(original) = original_of(sent, fate.times_sent(&sent.real)) else { continue };
            // What a repeated text imports in turn is the same fault.
            let is_consequence = fate.sent().filter(|own| own.occasion.when == When::Start).nth(1).is_some();
            if !is_consequence {
                findings.push(finding(sent, original, fate.runtime(), tree, via.span));
            }
        }
    }
    findings
}

/// Of all the times that a text is sent at the start, the one that would stay: without an import, or else the first.
fn original_of<'a>(sent: &Sent, all: impl Iterator<Item = &'a Sent>) -> Option<&'a Sent> {
    let at_start = all.filter(|other| other.occasion.when == When::Start);
    at_start.min_by_key(|other| other.via.is_some()).filter(|original| !std::ptr::eq(*original, sent))
}

fn finding(sent: &Sent, original: &Sent, runtime: &Runtime, tree: &Tree, span: Span) -> Finding {
    let other_way = match &original.via {
        Some(via) => format!("{} brings it in too", code(&via.path)),
        None => "it also loads that file by itself".to_owned(),
    };
    let (path, tokens) = (code(&sent.path), count(sent.tokens, "token"));
    let message = format!("{} sends {path} twice, about {tokens} each time: {other_way}", runtime.name);
    let can_be_removed =
        tree.is_own_text(runtime, sent) && (original.via.is_none() || tree.is_own_text(runtime, original));
    let severity = if can_be_removed && sent.tokens >= NOTABLE_TOKENS { Severity::Warning } else { Severity::Info };
    Finding::new(&RULE, span, message).severity(severity).about(format!("{} {}", runtime.id, sent.real))
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::testing::Case;

    #[test]
    fn a_second_import_is_sent_again_only_where_it_is_inlined() {
        let twice = |path| Case::new(path, "@a.md\n\n@./a.md\n").and("a.md", &"abc\n".repeat(300));
        twice("GEMINI.md").finds(&RULE).warning("@./a.md", "sends `a.md` twice, about 300 tokens");
        twice("CLAUDE.md").lacks(&RULE);
    }

    #[test]
    fn an_import_that_another_runtime_needs_is_a_note() {
        let memory = Case::new("CLAUDE.md", "@AGENTS.md\n").and("AGENTS.md", &"abc\n".repeat(300));
        memory.lacks(&RULE);
        memory.and(".github/copilot-instructions.md", "Text").finds(&RULE).info("@AGENTS.md", "by itself");
    }
}
