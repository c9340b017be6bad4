//! Paths as calls spell them: from the project, from `~`, or absolute.

/// Without `.`, and with `..` only at its start. The project itself is empty.
pub fn normal(path: &str) -> String {
    let mut parts: Vec<&str> = Vec::new();
    for part in path.split('/') {
        match part {
            "" | "." => {}
            ".." if parts.last().is_some_and(|last| *last != ".." && parts != ["~"]) => drop(parts.pop()),
            name => parts.push(name),
        }
    }
    format!("{}{}", if path.starts_with('/') { "/" } else { "" }, parts.join("/"))
}

/// Whether a normal path lies outside the project.
pub fn is_outside(path: &str) -> bool {
    matches!(path.split('/').next(), Some(".." | "~")) || path.starts_with('/')
}

/// What follows `folder` in a path that is that folder or lies in it. Both are normal.
pub fn within<'a>(path: &'a str, folder: &str) -> Option<&'a str> {
    let rest = match folder {
        "/" => return Some(path.trim_start_matches('/')),
        _ if path == folder => "",
        "" => path,
        _ => path.strip_prefix(folder)?.strip_prefix('/')?,
    };
    if is_outside(rest) { None } else { Some(rest) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_folder_holds_only_what_lies_below_it() {
        assert_eq!(normal(".codex/../../lib/./a"), "../lib/a");
        assert_eq!(within("../lib/a", "../lib"), Some("a"));
        assert_eq!(within("../../a", ".."), None);
        assert_eq!(within("~/a", ""), None);
        assert_eq!(within("docs2/a", "docs"), None);
    }
}
