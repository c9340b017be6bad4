//! Paths as the core sees them: relative to the root, joined with `/`, the root itself empty.

pub fn parent(path: &str) -> &str {
    &path[..last_slash(path).unwrap_or(0)]
}

pub fn file_name(path: &str) -> &str {
    &path[last_slash(path).map_or(0, |at| at + 1)..]
}

/// Names are short, so a plain loop beats a searcher.
fn last_slash(path: &str) -> Option<usize> {
    path.bytes().rposition(|byte| byte == b'/')
}

/// What a definition is called by its place: its file's stem, or its folder for `SKILL.md` and `agent.md`.
pub fn name_by_place(path: &str) -> &str {
    let stem = file_name(path).split('.').next().unwrap_or_default();
    if stem.eq_ignore_ascii_case("skill") || stem == "agent" { file_name(parent(path)) } else { stem }
}

/// The folders above `path`, nearest first, ending with the root.
pub fn ancestors(path: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(parent(path)), |folder| if folder.is_empty() { None } else { Some(parent(folder)) })
}

/// What follows `folder` in a path that lies inside it.
pub fn below<'a>(path: &'a str, folder: &str) -> Option<&'a str> {
    if folder.is_empty() { Some(path) } else { path.strip_prefix(folder)?.strip_prefix('/') }
}

pub fn is_at_or_below(path: &str, folder: &str) -> bool {
    path == folder || below(path, folder).is_some()
}

/// Whether `path` is one of `places` or lies below one. No places mean everywhere.
pub fn is_within(path: &str, places: &[String]) -> bool {
    places.is_empty() || places.iter().any(|place| is_at_or_below(path, place))
}

/// Resolves `.` and `..` by name alone. `None` if the result would leave the root.
pub fn join(folder: &str, relative: &str) -> Option<String> {
    let mut joined = String::with_capacity(folder.len() + 1 + relative.len());
    joined.push_str(folder);
    for part in relative.split(['/']) {
        match part {
            "" | "." => {}
            ".." if joined.is_empty() => return None,
            ".." => joined.truncate(parent(&joined).len()),
            name => joined.extend([if joined.is_empty() { "" } else { "/" }, name]),
        }
    }
    Some(joined)
}

/// How a file in `folder` would refer to `target`.
pub fn relative_to(folder: &str, target: &str) -> String {
    match below(target, folder) {
        Some(rest) => rest.to_owned(),
        None => format!("../{}", relative_to(parent(folder), target)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn joining_never_leaves_the_root() {
        assert_eq!(join("a/b", "../c/./d.md").as_deref(), Some("a/c/d.md"));
        assert_eq!(join("a", "../../d.md"), None);
        assert_eq!(relative_to("a/b", "a/c/d.md"), "../c/d.md");
    }
}
