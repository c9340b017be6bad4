//! Every key of the configuration, with what it takes and what it means.

use super::names::Names;
use crate::text::code_list;

pub const VERSION: &str = "1";
pub const MAX_REASON_CHARACTERS: usize = 500;

#[derive(Debug)]
pub struct Key {
    pub name: &'static str,
    pub shape: Shape,
    /// In Markdown.
    pub doc: &'static str,
    pub is_required: bool,
}

#[derive(Debug)]
pub enum Shape {
    Version,
    Flag,
    Number {
        max: u32,
    },
    Text,
    Reason,
    Glob,
    Date,
    Call,
    Name(Names),
    List(&'static Shape),
    /// A list that is left out to mean "all", so that an empty one is a mistake.
    FilledList(&'static Shape),
    Map {
        key: &'static Shape,
        value: &'static Shape,
    },
    Record {
        noun: &'static str,
        keys: &'static [Key],
    },
}

const fn optional(name: &'static str, shape: Shape, doc: &'static str) -> Key {
    Key { name, shape, doc, is_required: false }
}

const fn required(name: &'static str, shape: Shape, doc: &'static str) -> Key {
    Key { name, shape, doc, is_required: true }
}

/// The whole file.
pub static SETTINGS: Shape = Shape::Record {
    noun: "the configuration",
    keys: &[
        optional("version", Shape::Version, "The format of this file, which is 1."),
        optional(
            "exclude",
            Shape::List(&Shape::Glob),
            "Globs of files that are not checked. `*` stays within a folder, `**` crosses folders, and a folder \
             covers its files.",
        ),
        optional(
            "profiles",
            Shape::Map { key: &Shape::Glob, value: &Shape::Name(Names::Profile) },
            "A profile for each glob, for files that lie where no runtime looks. The first match wins.",
        ),
        optional(
            "rules",
            Shape::Map { key: &Shape::Name(Names::Rule), value: &Shape::Name(Names::Severity) },
            "Another severity for a rule, or `off`.",
        ),
        optional("extra_keys", Shape::List(&Shape::Text), "Keys to accept although no profile has them."),
        optional("extra_tools", Shape::List(&Shape::Text), "Tools to accept although no profile has them."),
        optional(
            "runtimes",
            Shape::List(&Shape::Name(Names::Runtime)),
            "The runtimes that the team uses. Without this list, each runtime that has a file of its own is in use.",
        ),
        optional("suppressions", Shape::List(&SUPPRESSION), "Findings to set aside, each with its reason."),
        optional("policy", Shape::List(&LIMIT), "Calls that must never be possible, or never without asking."),
        optional("fail_under", Shape::Number { max: 100 }, "The lowest score with which `agentmd score` passes."),
        optional(
            "fail_on",
            Shape::List(&Shape::Name(Names::FailOn)),
            "What makes the review gate fail. The default is all four.",
        ),
        optional("max_drop", Shape::Number { max: u32::MAX }, "How many points of score a change may lose."),
        optional("fail_on_new_errors", Shape::Flag, "Whether a new error makes the review gate fail."),
    ],
};

static SUPPRESSION: Shape = Shape::Record {
    noun: "a suppression",
    keys: &[
        required("rule", Shape::Name(Names::Rule), "The rule whose findings are set aside."),
        optional("paths", Shape::FilledList(&Shape::Glob), "Globs of the files that it covers. The default is all."),
        required("reason", Shape::Reason, "Why the finding is acceptable. Reports show it."),
        optional("expires", Shape::Date, "The last day on which it holds, in UTC."),
    ],
};

static LIMIT: Shape = Shape::Record {
    noun: "a policy entry",
    keys: &[
        required("call", Shape::Call, "A call as `agentmd can` takes it, in which `*` is any text."),
        required("at_most", Shape::Name(Names::Decision), "The widest answer that any such call may get."),
        optional(
            "agents",
            Shape::FilledList(&Shape::Text),
            "Globs on the names of the agents that it holds for. `main` is the main session. The default is all.",
        ),
        optional("except", Shape::List(&Shape::Text), "Globs on the names of the agents that it does not hold for."),
        optional("reason", Shape::Reason, "Why the limit exists. A violation quotes it."),
    ],
};

impl Shape {
    /// What it takes, to follow "has to be".
    pub fn expects(&self) -> String {
        match self {
            Self::Version => format!("`{VERSION}`"),
            Self::Flag => "`true` or `false`".into(),
            Self::Number { max: u32::MAX } => "a whole number of 0 or more".into(),
            Self::Number { max } => format!("a whole number from 0 to {max}"),
            Self::Text => "a name".into(),
            Self::Reason => format!("a text of 1 to {MAX_REASON_CHARACTERS} characters"),
            Self::Glob => "a glob such as `docs/**`".into(),
            Self::Date => "a date such as 2031-03-31".into(),
            Self::Call => "a call such as `Bash(git push *)`".into(),
            Self::Name(names @ (Names::Rule | Names::Profile | Names::Runtime)) => format!("a {} id", names.noun()),
            Self::Name(names) => code_list(names.all(), "or"),
            Self::List(item) | Self::FilledList(item) => format!("a list in which each item is {}", item.expects()),
            Self::Map { key, value } => format!("a map from {} to {}", key.expects(), value.expects()),
            Self::Record { keys, .. } => {
                let required: Vec<&str> = keys.iter().filter(|key| key.is_required).map(|key| key.name).collect();
                if required.is_empty() {
                    return "a map of settings".into();
                }
                format!("a map with {}", code_list(required, "and"))
            }
        }
    }
}
