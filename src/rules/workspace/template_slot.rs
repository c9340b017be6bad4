use super::prelude::*;

pub static RULE: Rule = Rule::unscored(
    "template-slot",
    Severity::Warning,
    "The body holds a `${slot}` that the runtime cannot fill.",
    "Gemini CLI treats an agent's body as a template, code blocks included. A `${word}` that is no run input \
     makes every run throw. Write it another way, such as `$word` or `${ word }`.",
);

pub fn check(file: &File, _: &Tree) -> Vec<Finding> {
    let (Some(slots), Some(true)) = (file.profile().template_slots, file.effective().loads) else { return Vec::new() };
    let body = file.body_text();
    let mut unfilled = body.match_indices("${").filter_map(|(at, _)| {
        let rest = &body[at + 2..];
        let word = &rest[..rest.find(|c: char| !(c.is_ascii_alphanumeric() || c == '_'))?];
        let is_slot = !word.is_empty() && rest[word.len()..].starts_with('}');
        if is_slot && !slots.value.contains(&word) {
            Some(Span::at(file.body_start + at, word.len() + 3))
        } else {
            None
        }
    });
    let Some(first) = unfilled.next() else { return Vec::new() };
    let runtime = file.profile().runtime.name;
    let message = format!(
        "{runtime} takes {} for a template slot that it cannot fill, so a run throws",
        code(first.of(&file.text))
    );
    vec![
        unfilled
            .take(20)
            .fold(Finding::new(&RULE, first, message), |finding, span| finding.related(None, span, "and this one")),
    ]
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::testing::Case;

    #[test]
    fn only_unknown_words_are_reported() {
        let agent =
            |body: &str| Case::new(".gemini/agents/a.md", &format!("---\nname: a\ndescription: d\n---\n{body}\n"));
        agent("Run `echo ${HOME}`.").finds(&RULE).warning("${HOME}", "throws");
        agent("Answer ${query}, or ${a.b}.").lacks(&RULE);
    }
}
