use super::prelude::*;
use crate::profile::Role;
use crate::syntax::node::Style;
use crate::text::line_around;

pub static RULE: Rule = Rule::frontmatter(
    "truncated-value",
    Severity::Warning,
    "A `#` cuts a description short.",
    "In YAML a space and a `#` start a comment, so `description: Fixes #12 and more` is just `Fixes`. The model then \
     chooses the agent or skill by half a sentence. Quote the value. It is a note if a long description loses less \
     than a fifth.",
);

/// With this many characters kept for each one lost, the model still has enough to choose by.
const KEPT_PER_LOST: usize = 4;
/// In a shorter description every word counts.
const LONG_CHARACTERS: usize = 120;

pub fn check(cx: &Context) -> Vec<Finding> {
    if cx.reading.is_repaired {
        return Vec::new();
    }
    let descriptions = cx.profile().keys.iter().filter(|key| key.role == Role::Description);
    descriptions.filter_map(|key| cut(cx, key.name)).collect()
}

fn cut(cx: &Context, key: &str) -> Option<Finding> {
    let value = &cx.source.meant.entry(key)?.value;
    let rest = Span::new(value.span.end, line_around(cx.text(), value.span.end).end).trimmed(cx.text());
    // A comment that is meant as one has a space after its `#`.
    let is_text = rest.of(cx.text()).strip_prefix('#')?.starts_with(char::is_alphanumeric);
    if !is_text || value.style != Style::Plain {
        return None;
    }
    let message = format!("This `#` starts a comment, so `{key}` is only {}", code(value.string()?));
    let fix = Fix::certain("Quote the value", amend::quote_span(cx.text(), Span::new(value.span.start, rest.end)));
    let (kept, lost) = (value.string()?.chars().count(), rest.of(cx.text()).chars().count());
    let is_aside = kept > LONG_CHARACTERS.max(KEPT_PER_LOST * lost);
    let severity = if is_aside { Severity::Info } else { RULE.severity };
    Some(Finding::new(&RULE, rest, message).severity(severity).about(key).fixes([fix]))
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::testing::Case;

    fn described(description: &str) -> Case {
        Case::new(".claude/agents/a.md", &format!("---\nname: a\ndescription: {description}\n---\nText\n"))
    }

    #[test]
    fn a_number_sign_in_a_sentence_cuts_it() {
        described("Fixes #12 now").finds(&RULE).warning("#12 now", "only `Fixes`").fixed_safely("\"Fixes #12 now\"");
    }

    #[test]
    fn a_real_comment_is_silent() {
        described("Writes C# code # to be reworded").lacks(&RULE);
    }

    #[test]
    fn a_closing_aside_is_little_to_lose() {
        described(&format!("{}(see #12)", "Reviews a change. ".repeat(8)))
            .finds(&RULE)
            .info("#12)", "starts a comment");
    }
}
