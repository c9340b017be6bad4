use super::{Signature, is_long_run, token};
use crate::finding::{Category, Rule, Severity};
use crate::text::Span;

pub static RULE: Rule = Rule {
    id: "openai-key",
    severity: Severity::Error,
    category: Category::Secret,
    penalty: 25,
    summary: "An API key of the `sk-` form",
    description: "An instruction file is sent to a model provider and is usually committed, so treat the key as \
        leaked. Revoke it, and have the agent read the new one from an environment variable or a secret \
        store.",
};

pub static SIGNATURE: Signature = Signature { rule: &RULE, anchors: &["sk-"], find };

fn find(text: &str, at: usize) -> Option<Span> {
    let span = token(text, at, b"_-")?;
    let key = span.of(text).strip_prefix("sk-")?;
    let mixes = |part: &str| {
        [u8::is_ascii_digit, u8::is_ascii_lowercase, u8::is_ascii_uppercase]
            .iter()
            .all(|class| part.bytes().any(|byte| class(&byte)))
    };
    let mut parts = key.split(['-', '_']);
    // A long name such as `sk-learn-model-selection` is made of short, plain words. Inside one, as in the address of
    // an article, only what no word looks like is a key.
    let is_inside_word = matches!(text.as_bytes()[..at], [.., letter, b'-'] if letter.is_ascii_alphanumeric());
    let is_random = if is_inside_word {
        parts.any(|part| is_long_run(part) && mixes(part))
    } else {
        parts.any(|part| is_long_run(part) || (part.len() >= 6 && mixes(part)))
    };
    if key.len() >= 20 && is_random { Some(span) } else { None }
}

#[cfg(test)]
mod tests {
    use crate::rules::prose::testing::{assert_found, assert_silent};

    #[test]
    fn reports() {
        assert_found(
            &super::RULE,
            &[&format!("Never use «sk-{}».", "a".repeat(20)), &format!("`KEY=«sk-proj-{}x»`", "aB3dE6g-".repeat(4))],
        );
    }

    #[test]
    fn stays_silent() {
        assert_silent(&[
            "sk-",
            "news/why-sk-hynix-led-Memory2031-in-sales",
            &format!("my-sk-{}", "0a".repeat(16)),
            "sk-learn-model-selection-guide-v2",
            &format!("task-{}", "a".repeat(20)),
            &format!("sk-{}", "x".repeat(40)),
        ]);
    }
}
