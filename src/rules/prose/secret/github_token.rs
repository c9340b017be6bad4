use super::{Signature, is_long_run, token};
use crate::finding::{Category, Rule, Severity};
use crate::text::Span;

pub static RULE: Rule = Rule {
    id: "github-token",
    severity: Severity::Error,
    category: Category::Secret,
    penalty: 25,
    summary: "A GitHub token",
    description: "An instruction file is sent to a model provider and is usually committed, so treat the token as \
        leaked. Revoke it, and have the agent read the new one from an environment variable or a secret \
        store.",
};

pub static SIGNATURE: Signature = Signature { rule: &RULE, anchors: &["gh", "github_pat_"], find };

fn find(text: &str, at: usize) -> Option<Span> {
    if !matches!(text.as_bytes()[at..], [b'g', b'h', b'p' | b'o' | b'u' | b's' | b'r', b'_', ..] | [b'g', b'i', ..]) {
        return None;
    }
    let span = token(text, at, b"_")?;
    if span.of(text).split('_').any(is_long_run) { Some(span) } else { None }
}

#[cfg(test)]
mod tests {
    use crate::rules::prose::testing::{assert_found, assert_silent};

    #[test]
    fn reports() {
        assert_found(
            &super::RULE,
            &[
                &format!("«ghp_{}»", "a1".repeat(18)),
                &format!("Use «github_pat_{}_{}».", "A1".repeat(11), "b".repeat(59)),
            ],
        );
    }

    #[test]
    fn stays_silent() {
        assert_silent(&["ghp_short", "github_pat_put_your_own_token_in_here", &format!("ghp_{}", "X".repeat(36))]);
    }
}
