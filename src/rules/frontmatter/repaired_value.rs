use super::prelude::*;
use crate::profile::{Outcome, Support};

pub static RULE: Rule = Rule::frontmatter(
    "repaired-value",
    Severity::Error,
    "A YAML fault on one line makes the runtime misread another.",
    "When the block is not valid YAML, Claude Code and OpenCode rewrite every line that looks suspect and try \
     again. A comment then joins its value: `tools: Read # never Bash` grants Bash. Fix the faulty line, which \
     the finding points to.",
);

pub fn check(cx: &Context) -> Vec<Finding> {
    if !cx.reading.is_repaired {
        return Vec::new();
    }
    let effective = cx.effective();
    let is_dropped = effective.loads == Some(false);
    let misread = cx.resolved.altered.iter().filter_map(|&(written, read)| {
        let key = cx.profile().key(&written.key).filter(|key| key.support == Support::Enforced || is_dropped)?;
        let (read, cause) = (read?, effective.broken_at?);
        let result = match key.permission {
            _ if is_dropped => format!(". {}", cx.consequence(Outcome::Dropped, "")),
            Some(_) => format!(", so {}{}", cx.statement(key), cx.gains()),
            None => format!(", so {}", cx.statement(key)),
        };
        let literal = code(read.value.scalar().unwrap_or_default());
        let message =
            format!("Because another line is not valid YAML, {} takes {literal} literally{result}", cx.runtime());
        let severity = cx.severity(
            cx.profile().evidence.shows(if is_dropped { Outcome::Dropped } else { Outcome::Ignored }),
            Stake::of(key),
        );
        let finding = Finding::new(&RULE, read.value_or_key_span(), message).severity(severity).about(key.name);
        Some(finding.related(None, cause, "this fault starts the repair").fixes(super::invalid_yaml::repair(cx, cause)))
    });
    misread.collect()
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::testing::CLAUDE;

    #[test]
    fn a_comment_becomes_a_grant() {
        let agent = CLAUDE.with("color: a: b\ntools: Read # never Bash");
        agent.finds(&RULE).error("Read # never Bash", "grants `Bash`").fixed_safely("color: \"a: b\"");
    }

    #[test]
    fn a_comment_in_valid_yaml_is_a_comment() {
        CLAUDE.with("tools: Read # never Bash").lacks(&RULE);
    }
}
