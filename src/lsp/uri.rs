//! File URIs as paths. Clients spell one file in several ways, so files are compared by path, never by URI.

use percent_encoding::percent_decode_str;
use tower_lsp::lsp_types::Url;

/// With `/` and without a trailing one, a drive letter in lower case, and `//host` before a share. `None` for other
/// schemes.
pub fn path_of(uri: &Url) -> Option<String> {
    if uri.scheme() != "file" {
        return None;
    }
    let decoded = percent_decode_str(uri.path()).decode_utf8().ok()?;
    let path = match (uri.host_str(), decoded.as_bytes()) {
        (Some(host), _) => format!("//{host}{}", decoded.replace('\\', "/")),
        (None, [b'/', drive, b':', ..]) if drive.is_ascii_alphabetic() => {
            format!("{}{}", drive.to_ascii_lowercase() as char, decoded[2..].replace('\\', "/"))
        }
        (None, _) => decoded.into_owned(),
    };
    match path.trim_end_matches('/') {
        "" => Some("/".to_owned()),
        trimmed => Some(trimmed.to_owned()),
    }
}

/// What follows `folder` in a path inside it. Both come from `path_of`. On a drive or a share, case does not count.
pub fn relative<'a>(path: &'a str, folder: &str) -> Option<&'a str> {
    let folder = folder.trim_end_matches('/');
    let (start, rest) = path.split_at_checked(folder.len())?;
    let is_windows = folder.starts_with("//") || folder.as_bytes().get(1) == Some(&b':');
    let is_inside = start == folder || (is_windows && start.to_lowercase() == folder.to_lowercase());
    if is_inside { rest.strip_prefix('/') } else { None }
}

/// The URI of a path below `folder`, spelt as the client spelt the folder.
pub fn below(folder: &Url, path: &str) -> Url {
    let mut uri = folder.clone();
    if let Ok(mut segments) = uri.path_segments_mut() {
        segments.pop_if_empty().extend(path.split('/'));
    }
    uri
}

/// The URI that lies `levels` folders above.
pub fn above(uri: &Url, levels: usize) -> Url {
    let mut uri = uri.clone();
    if let Ok(mut segments) = uri.path_segments_mut() {
        for _ in 0..levels {
            segments.pop();
        }
    }
    uri
}

#[cfg(test)]
mod tests {
    use super::*;

    fn path(uri: &str) -> Option<String> {
        path_of(&Url::parse(uri).unwrap())
    }

    #[test]
    fn windows_spellings_of_one_file_agree() {
        for uri in [
            "file:///c%3A/My%20Repo/agent.md",
            "file:///C:/My Repo/agent.md",
            "file://localhost/C:/My%20Repo/agent.md",
            "file:///C:\\My Repo\\agent.md",
            "file:///C%3A%5CMy%20Repo%5Cagent.md",
            "file://C:/My%20Repo/agent.md",
        ] {
            assert_eq!(path(uri).as_deref(), Some("c:/My Repo/agent.md"), "{uri}");
        }
        assert_eq!(path("file://server/share/repo/").as_deref(), Some("//server/share/repo"));
    }

    #[test]
    fn letter_case_and_backslashes_count_everywhere_but_on_windows() {
        assert_eq!(relative("c:/USERS/Émile/repo/Agents/a.md", "c:/Users/émile/Repo"), Some("Agents/a.md"));
        assert_eq!(relative("//server/SHARE/a.md", "//server/share"), Some("a.md"));
        assert_eq!(relative("/home/REPO/a.md", "/home/repo"), None);
        assert_eq!(path("file:///repo/a%5Cb.md").as_deref(), Some("/repo/a\\b.md"));
    }

    #[test]
    fn a_path_lies_in_a_folder_by_whole_names() {
        assert_eq!(relative("/repo-two/a.md", "/repo"), None);
        assert_eq!(relative("d:/repo/a.md", "c:/repo"), None);
        assert_eq!(relative("/a.md", &path("file:///").unwrap()), Some("a.md"));
        assert_eq!(relative("c:/a.md", &path("file:///C%3A/").unwrap()), Some("a.md"));
    }

    #[test]
    fn other_schemes_are_no_files() {
        assert_eq!(path("untitled:Untitled-1"), None);
        assert_eq!(path("git:/repo/AGENTS.md?ref=HEAD"), None);
    }

    #[test]
    fn odd_names_survive_the_way_there_and_back() {
        let folder = Url::parse("file:///c%3A/repo/").unwrap();
        let uri = below(&folder, "[id]/é #1?%41.md");
        assert!(uri.as_str().starts_with("file:///c%3A/repo/"));
        assert_eq!(path_of(&uri).as_deref(), Some("c:/repo/[id]/é #1?%41.md"));
        assert_eq!(path_of(&above(&uri, 2)).as_deref(), Some("c:/repo"));
    }
}
