use super::prelude::*;
use crate::profile::{Origin, Setting, Shape};
use crate::syntax::node::Style;
use crate::text::spelling::near_miss;

pub static RULE: Rule = Rule::frontmatter(
    "unknown-model",
    Severity::Warning,
    "A model name is a near miss of a known one.",
    "The name goes to the model's API as it is written. An unfamiliar id is left alone, since new models appear \
     all the time.",
);

pub fn check(cx: &Context) -> Vec<Finding> {
    let written = cx.effective().settings.all().filter(|setting| setting.origin == Origin::Written);
    written.filter_map(|setting| slip(cx, setting)).collect()
}

fn slip(cx: &Context, setting: &Setting) -> Option<Finding> {
    let (key, Shape::Model(known)) = (setting.key, setting.key.shape) else { return None };
    let model = setting.value.text()?;
    let value = &cx.source.meant.entry(key.name)?.value;
    if known.iter().any(|alias| alias.eq_ignore_ascii_case(model)) || value.scalar() != Some(model) {
        return None;
    }
    let typo_of = key.translate(key.name, model).or_else(|| near_miss(model, known.iter().copied()));
    let meant = typo_of.or_else(|| known.iter().copied().find(|alias| is_with_a_version(model, alias)))?;
    let message = format!(
        "{} is no model alias, so {} sends it to the API as it is. Did you mean `{meant}`?",
        code(model),
        cx.runtime()
    );
    let finding = Finding::new(&RULE, value.span, message).about(model);
    if value.style == Style::Block {
        return Some(finding);
    }
    let (title, edit) =
        (format!("Change to `{meant}`"), Edit::replace(value.span, amend::literal(cx.profile().format, meant)));
    Some(finding.fixes([if typo_of.is_some() { Fix::certain(title, edit) } else { Fix::guess(title, edit) }]))
}

/// `haiku-4-5` is neither an alias nor a full id.
fn is_with_a_version(model: &str, alias: &str) -> bool {
    model.strip_prefix(alias).is_some_and(|rest| rest.starts_with(['-', ' ']) && rest.contains(char::is_numeric))
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::testing::CLAUDE;

    #[test]
    fn a_near_miss_is_reported() {
        CLAUDE.with("model: sonet").finds(&RULE).warning("sonet", "`sonnet`").fixed_safely("model: sonnet");
        CLAUDE.with("model: haiku-4-5").finds(&RULE).warning("haiku-4-5", "`haiku`");
    }

    #[test]
    fn an_unfamiliar_id_is_not() {
        for model in ["Haiku", "claude-opus-9", "gpt-5"] {
            CLAUDE.with(&format!("model: {model}")).lacks(&RULE);
        }
    }
}
