use super::{Signature, token};
use crate::finding::{Category, Rule, Severity};
use crate::text::Span;

pub static RULE: Rule = Rule {
    id: "aws-access-key",
    severity: Severity::Error,
    category: Category::Secret,
    penalty: 25,
    summary: "An AWS access key id",
    description: "An instruction file is sent to a model provider and is usually committed, so treat the key as \
        leaked. Revoke it, and have the agent read the new one from an environment variable or a secret \
        store.",
};

pub static SIGNATURE: Signature = Signature { rule: &RULE, anchors: &["AKIA"], find };

fn find(text: &str, at: usize) -> Option<Span> {
    let span = token(text, at, b"_")?;
    let id = &span.of(text)["AKIA".len()..];
    let has_shape = id.len() == 16 && id.bytes().all(|byte| byte.is_ascii_uppercase() || byte.is_ascii_digit());
    // Every key in AWS's documentation ends in this word.
    let is_example = id.ends_with("EXAMPLE") || super::is_placeholder(id);
    if has_shape && !is_example { Some(span) } else { None }
}

#[cfg(test)]
mod tests {
    use crate::rules::prose::testing::{assert_found, assert_silent};

    #[test]
    fn reports() {
        assert_found(&super::RULE, &[&format!("id=«AKIA{}»", "Q7".repeat(8))]);
    }

    #[test]
    fn stays_silent() {
        assert_silent(&[&format!("AKIA{}", "Q".repeat(17)), &format!("AKIA{}EXAMPLE", "Q".repeat(9))]);
    }
}
