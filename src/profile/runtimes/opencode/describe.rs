//! Finds a rule among a file's entries, and says in plain words what it matches.

use crate::syntax::node::Entry;
use crate::text::{Span, code};

pub struct Step<'a> {
    pub entry: &'a Entry,
    pub siblings: &'a [Entry],
}

/// The entries from the top of the file down to the one at `span`.
pub fn path_to(mut siblings: &[Entry], span: Span) -> Vec<Step<'_>> {
    let mut path = Vec::new();
    while let Some(entry) = siblings.iter().find(|it| it.span().start <= span.start && span.end <= it.span().end) {
        path.push(Step { entry, siblings });
        siblings = if entry.span() == span { &[] } else { entry.value.entries() };
    }
    path
}

pub fn rule_at(entries: &[Entry], offset: usize) -> Option<String> {
    let path = path_to(entries, Span::at(offset, 0));
    let keys: Vec<&str> = path.iter().map(|step| step.entry.key.as_str()).collect();
    let [.., "permission", name, pattern] = keys[..] else { return None };
    let matches = match (name, pattern.strip_suffix(" *")) {
        _ if pattern == "*" => format!("Matches every call of {}.", code(name)),
        ("bash", Some(command)) => format!("Matches {}, alone or with anything after a space.", code(command)),
        _ if !pattern.contains(['*', '?']) => format!("Matches exactly {}, and nothing longer.", code(pattern)),
        _ => format!("Matches the whole of {}, in which `*` is any text and `?` one character.", code(pattern)),
    };
    let limits = match name {
        _ if pattern == "*" => "",
        "bash" => " Each command of a line is matched as it is written, so not behind `sudo`, `env` or `FOO=1`.",
        "read" | "edit" => {
            " Paths count from the repository's root, and `*` crosses folders. Commands are not affected."
        }
        "external_directory" => " It is matched against the file's absolute folder, followed by `/*`.",
        _ => "",
    };
    Some(format!("{matches}{limits} A later rule that matches too wins."))
}
