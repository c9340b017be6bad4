use super::prelude::*;
use crate::effective::SyntaxFault;
use crate::profile::{Outcome, is_annotation};
use crate::syntax::fence::Fences;
use crate::text::newline_of;

pub static RULE: Rule = Rule::frontmatter(
    "misplaced-fence",
    Severity::Error,
    "The runtime sees the frontmatter start or end somewhere else, or not at all.",
    "The block has to open with `---` on the file's first line and close with `---`. Claude Code ends it at the \
     next three dashes anywhere, even inside a value or a comment, and later keys become text. That is a note if \
     they are only annotations, such as `author`. So is a closing fence that is too long, for a runtime whose way with it is unknown.",
);

pub fn check(cx: &Context) -> Vec<Finding> {
    let Some(fences) = cx.source.meant.fences else { return Vec::new() };
    cx.syntax_faults().filter_map(|fault| finding(cx, fences, fault)).collect()
}

fn finding(cx: &Context, fences: Fences, fault: &SyntaxFault) -> Option<Finding> {
    let (text, runtime) = (cx.text(), cx.runtime());
    let rewrite = || Some(Fix::certain("Write the fence as `---`", Edit::replace(fault.span, "---")));
    let (problem, fix) = match fault.kind {
        SyntaxFaultKind::Preamble => ("Something stands before the opening fence", move_preamble(text, fences)),
        SyntaxFaultKind::LoneCr => ("Lines end in a carriage return (CR) alone, which hides the fences", None),
        SyntaxFaultKind::Opener => ("The opening fence is not exactly `---`", rewrite()),
        SyntaxFaultKind::Closer | SyntaxFaultKind::CloserCostsBody => {
            let fix = if is_bare(fault.span.of(text)) { rewrite() } else { None };
            ("The closing fence is not exactly `---`", fix)
        }
        SyntaxFaultKind::Unclosed if fences.close.is_some() => ("This does not close the frontmatter", rewrite()),
        SyntaxFaultKind::Unclosed => ("The frontmatter is never closed", close(text, fences)),
        SyntaxFaultKind::EarlyCloser => ("These three dashes end the frontmatter", shorten_dashes(text, fences)),
        _ => return None,
    };
    let (consequence, severity) = match (fault.outcome, &fault.kind) {
        (Some(outcome), _) => cx.failure(outcome),
        (None, SyntaxFaultKind::CloserCostsBody) => {
            (format!("{runtime} loads the file with an empty prompt"), Severity::Error)
        }
        (None, SyntaxFaultKind::EarlyCloser) => cut(cx, fault),
        (None, _) => (
            format!("{runtime} takes the text that follows for YAML, so it is missing from the prompt"),
            Severity::Warning,
        ),
    };
    // Without a key below them, the dashes are only a line across the page.
    let has_key = |line: &str| line.split_once(':').is_some_and(|(key, _)| cx.profile().key(key).is_some());
    let loses_nothing = fences.close.is_none() && cx.source.meant.entries.is_empty() && !text.lines().any(has_key);
    // Several runtimes take any line that starts with three dashes, so an unobserved one may too.
    let is_unobserved = fault.outcome.is_some_and(|outcome| outcome.value == Outcome::Unknown);
    let is_long_closer = matches!(fault.kind, SyntaxFaultKind::Closer)
        && fault.span.of(text).trim_end().bytes().all(|byte| byte == b'-');
    let is_harmless = loses_nothing || (is_unobserved && is_long_closer);
    let severity = if is_harmless && severity == Severity::Warning { Severity::Info } else { severity };
    Some(
        Finding::new(&RULE, fault.span, format!("{problem}. {consequence}"))
            .severity(severity)
            .about(problem)
            .fixes(fix),
    )
}

fn cut(cx: &Context, fault: &SyntaxFault) -> (String, Severity) {
    let mut below = cx.source.meant.entries.iter().filter(|entry| entry.key_span.start > fault.span.start);
    let loses_nothing = cx.resolved.altered.is_empty() && below.all(|entry| is_annotation(&entry.key));
    let lost = cx.resolved.altered.iter().filter_map(|(entry, _)| cx.profile().key(&entry.key));
    match cx.losses(lost) {
        _ if cx.effective().loads == Some(false) => cx.failure(cx.profile().evidence.shows(Outcome::Dropped)),
        (instead, Some(severity)) => (format!("{} reads the rest as text, so {instead}", cx.runtime()), severity),
        _ if loses_nothing => {
            (format!("{} reads the rest as text, but none of its keys is there", cx.runtime()), Severity::Info)
        }
        _ => (format!("{} reads the rest as text", cx.runtime()), Severity::Warning),
    }
}

fn is_bare(fence: &str) -> bool {
    !fence.contains(char::is_alphanumeric)
}

fn move_preamble(text: &str, fences: Fences) -> Option<Fix> {
    let (preamble, removal) = (fences.preamble.of(text), Edit::delete(fences.preamble));
    if preamble.trim().is_empty() {
        return Some(Fix::certain("Remove the blank lines before the frontmatter", removal));
    }
    let lead = if fences.body_start == fences.close?.end { newline_of(text) } else { "" };
    Some(
        Fix::certain("Move it below the frontmatter", removal)
            .and([Edit::insert(fences.body_start, format!("{lead}{preamble}"))]),
    )
}

fn close(text: &str, fences: Fences) -> Option<Fix> {
    if fences.yaml.is_empty() {
        return None;
    }
    let newline = newline_of(text);
    let lead = if text[..fences.yaml.end].ends_with(['\n', '\r']) { "" } else { newline };
    Some(Fix::certain("Close the frontmatter", Edit::insert(fences.yaml.end, format!("{lead}---{newline}"))))
}

fn shorten_dashes(text: &str, fences: Fences) -> Option<Fix> {
    fences.close?;
    let (mut edits, mut from) = (Vec::new(), fences.yaml.start);
    while let Some(at) = text[from..fences.yaml.end].find("---").map(|at| from + at) {
        from = at + text[at..].bytes().take_while(|&byte| byte == b'-').count();
        edits.push(Edit::replace(Span::new(at, from), "--"));
    }
    let first = edits.pop()?;
    Some(Fix::certain("Shorten the dashes to `--`", first).and(edits))
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::testing::{CLAUDE, Case, GEMINI};

    #[test]
    fn dashes_in_mid_line_close_the_block() {
        CLAUDE
            .with("# --- tools ---\ntools: Read")
            .finds(&RULE)
            .error("---", "every tool")
            .fixed_safely("# -- tools --\n");
        GEMINI.with("display_name: a --- b").lacks(&RULE);
    }

    #[test]
    fn a_late_opener_loses_every_field() {
        let late = Case::new(".opencode/agents/a.md", "\n---\npermission: deny\n---\nText\n");
        late.finds(&RULE).error("---", "everything is allowed").fixed_safely("---\npermission");
        Case::new(".agents/agents/a.md", "\n---\nname: a\ndescription: d\nsubagent: true\n---\nText\n").lacks(&RULE);
    }

    #[test]
    fn an_unclosed_block_is_closed_before_the_text() {
        let open = Case::new(".claude/agents/a.md", "---\nname: a\ndescription: d\ntools: Read\n\n# Title\n");
        open.finds(&RULE).error("---", "never closed").fixed_safely("tools: Read\n---\n\n# Title");
    }

    #[test]
    fn a_line_across_the_top_of_a_command_loses_nothing() {
        Case::new(".claude/commands/a.md", "---\nMake a page.\n").finds(&RULE).info("---", "never closed");
    }

    #[test]
    fn a_long_closing_fence_is_a_note_where_its_effect_is_unknown() {
        let rule =
            |end| Case::new(".github/instructions/a.instructions.md", &format!("---\napplyTo: '**'\n{end}\nText\n"));
        rule("-----").finds(&RULE).info("-----", "unknown");
        rule("").finds(&RULE).warning("---", "never closed");
    }

    #[test]
    fn dashes_below_the_last_key_that_counts_lose_nothing() {
        CLAUDE.with("tools: Read\n# --- ours ---\nauthor: me").finds(&RULE).info("---", "none of its keys");
        CLAUDE.with("# --- limits ---\nallowed-tools: Read").finds(&RULE).warning("---", "the rest as text");
    }
}
