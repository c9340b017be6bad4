use crate::finding::{Finding, Rule, Severity};
use crate::model::Unchecked;

pub static RULE: Rule = Rule::unscored(
    "unchecked-source",
    Severity::Warning,
    "A place where a runtime looks could not be read, and the rest was checked without it.",
    "agentmd opens nothing outside the root, so it cannot see the agents behind a link such as `.claude/agents`, or a \
     personal `CLAUDE.local.md` that Git ignores and that is linked from elsewhere. Check them where they lie, or \
     list the link under `exclude`. An ignored folder that cannot be listed is only a note, and so is a link \
     to a skill that is still to be installed into an ignored `.agents/skills`. Of the links to skills in one folder, \
     the first gets the warning.",
);

pub fn finding(unchecked: &Unchecked) -> Finding {
    Finding::new(&RULE, None, format!("This {}, so it was not checked", unchecked.why)).severity(unchecked.severity)
}
