//! Says in plain words what a rule matches, and what it does not.

use super::command::CommandPattern;
use super::path::{Base, PathPattern};
use super::types::{Rule, Scope};
use crate::permission::Decision;
use crate::text::code;

impl Rule {
    /// Whole sentences, in Markdown.
    pub fn describe(&self) -> String {
        let verb = match self.decision {
            Decision::Allow => "Allows",
            Decision::Ask => "Asks before",
            Decision::Deny => "Denies",
        };
        let matched = match &self.scope {
            Scope::Whole => whole(&self.tool, self.decision),
            Scope::Inside => format!("every {} call in the project and its additional directories.", self.tool),
            Scope::Command(pattern) => command(pattern, self.decision),
            Scope::Path(pattern) if pattern.is_exemption => {
                let glob = code(&pattern.glob);
                return format!(
                    "Exempts {glob} from the relative rules above it in this file, unless they cover a folder that holds it."
                );
            }
            Scope::Path(pattern) => path(self, pattern),
            Scope::Domain(pattern) => domain(pattern.text()),
            Scope::Name(name) if self.tool == "Agent" => format!("starting the agent named exactly {}.", code(name)),
            Scope::Name(name) => format!("the model's use of the skill or command {}.", code(name)),
            Scope::NameStart(start) => format!("every skill or command whose name starts with {}.", code(start)),
            Scope::Other(content) => format!("the {} calls that match {}.", self.tool, code(content)),
        };
        format!("{verb} {matched}")
    }
}

fn whole(tool: &str, decision: Decision) -> String {
    match tool {
        "*" => "every call of every tool.".to_owned(),
        "Bash" => "every command.".to_owned(),
        "Edit" => "every Edit call. It does not cover Write or commands; `Edit(**)` does.".to_owned(),
        "Write" => "every Write call. It does not cover Edit or commands; `Edit(**)` does.".to_owned(),
        "Read" if decision == Decision::Deny => "every Read, Edit and Write call. It does not cover `cat`.".to_owned(),
        "WebFetch" => "every WebFetch call. It does not cover `curl`.".to_owned(),
        _ if tool.contains('*') => format!("every tool whose name matches {}.", code(tool)),
        _ => format!("every call of {}.", code(tool)),
    }
}

fn command(pattern: &CommandPattern, decision: Decision) -> String {
    let matched = match pattern {
        CommandPattern::Exact(text) => format!("exactly {}, but not with further arguments.", code(text)),
        CommandPattern::Prefix(start) => {
            let longer = code(&format!("{start}:x"));
            format!("{}, alone or with any arguments, but not a longer word such as {longer}.", code(start))
        }
        CommandPattern::Wildcard(text) => format!("commands that match {}, where `*` is any text.", code(text)),
    };
    let limit = if decision == Decision::Allow {
        "Other commands on the same line need rules of their own, and `$( )` or a variable still asks."
    } else {
        "It also sees through `&&`, `$( )`, `sudo` and `env`, but not through scripts, `eval` or reordered options."
    };
    format!("{matched} {limit}")
}

fn path(rule: &Rule, pattern: &PathPattern) -> String {
    let action = match (rule.tool.as_str(), rule.decision) {
        ("Read", Decision::Deny) => "reading, editing and writing",
        ("Read", _) => "reading",
        (_, Decision::Allow) => "reading, editing and writing",
        _ => "editing and writing",
    };
    let place = match pattern.base {
        Base::Root => "counted from the root of the disk",
        Base::Home => "counted from the home folder",
        Base::Settings => {
            "counted from the project (in the user's settings, from `~/.claude`), not from the disk's root"
        }
        Base::WorkingDirectory if pattern.is_anchored => "counted from the project",
        Base::WorkingDirectory => "at any depth in the project",
    };
    let limit = match (rule.tool.as_str(), rule.decision) {
        ("Read", Decision::Deny) => {
            " It stops `cat` and `grep` on that path, but not globs, scripts or other programs."
        }
        (_, Decision::Deny) => " It stops `>`, `tee` and `rm` on that path, but not scripts or other programs.",
        (_, Decision::Ask) => " It does not apply to commands.",
        ("Edit", Decision::Allow) => " Protected paths such as `.git` and `.claude` still ask.",
        (_, Decision::Allow) => "",
    };
    format!("{action} {} and anything below it, {place}.{limit}", code(&pattern.glob))
}

fn domain(host: &str) -> String {
    let matched = match host.strip_prefix("*.") {
        _ if host == "*" => "any host".to_owned(),
        Some(domain) => format!("any subdomain of {}, but not from that domain itself", code(domain)),
        None => format!("{}, but not from its subdomains", code(host)),
    };
    format!("fetching from {matched}. It does not cover `curl`.")
}
