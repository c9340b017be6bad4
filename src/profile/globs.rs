//! How runtimes match a rule's patterns against paths.

use super::ignores;
use crate::text::path::{ancestors, file_name};
use ignore::gitignore::GitignoreBuilder;
use std::cell::LazyCell;

/// Each group of braces multiplies the work of matching.
const MAX_BRACE_GROUPS: usize = 4;
const MAX_PATTERNS: usize = 200;
const MAX_PATTERN_BYTES: usize = 512;
/// A matcher may try every combination of the choices in a pattern's braces.
const MAX_COMBINATIONS: usize = 10_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum GlobStyle {
    /// Like `.gitignore`, in any case: a bare name matches at any depth, a folder covers its files, `./` never matches.
    Gitignore,
    /// Against the whole path from the project's root.
    Rooted,
    /// The same, but a pattern without a slash matches file names at any depth.
    RootedOrName,
    /// Either rooted, or as in VS Code: at any depth, in any case and without negation.
    RootedOrVsCode,
}

/// A pattern with too many combinations matches nothing.
pub fn glob_matches(glob: &str, path: &str) -> bool {
    let choices = glob.split('{').skip(1).map(|group| group.matches(',').count() + 1);
    choices.fold(1, usize::saturating_mul) <= MAX_COMBINATIONS && fast_glob::glob_match(glob, path)
}

/// For agentmd's own configuration, whose patterns count from the root, negate nothing, and have no limit on choices.
pub fn configured_glob_matches(glob: &str, path: &str) -> bool {
    let glob = glob.trim_start_matches("./").trim_matches('/');
    // In `./!x` the `!` belongs to a name. The matcher would take it for a negation.
    if glob.starts_with('!') {
        return fast_glob::glob_match(format!("\\{glob}"), path);
    }
    fast_glob::glob_match(glob, path)
}

fn matches_in_vs_code(glob: &str, path: &str) -> bool {
    let prefix = if glob.starts_with("**/") || glob.starts_with('/') { "" } else { "**/" };
    glob_matches(&format!("{prefix}{}", glob.to_lowercase()), &path.to_lowercase())
}

type Matcher<'a> = Box<dyn Fn(&str) -> bool + 'a>;

impl GlobStyle {
    /// Whether a path is matched. The last matching pattern decides, and `!` negates. `None` past our limits.
    pub fn matcher(self, globs: &[String]) -> Option<Matcher<'_>> {
        let is_tame = |glob: &String| glob.len() <= MAX_PATTERN_BYTES && glob.matches('{').count() <= MAX_BRACE_GROUPS;
        if globs.len() > MAX_PATTERNS || !globs.iter().all(is_tame) {
            return None;
        }
        if self == Self::Gitignore {
            return Some(gitignore_matcher(globs));
        }
        Some(Box::new(move |path| {
            let deciding = globs.iter().rfind(|glob| self.is_match(glob.trim_start_matches('!'), path));
            deciding.is_some_and(|glob| !glob.starts_with('!'))
                || (self == Self::RootedOrVsCode && globs.iter().any(|glob| matches_in_vs_code(glob, path)))
        }))
    }

    pub fn matches(self, globs: &[String], path: &str) -> bool {
        self.matcher(globs).is_some_and(|is_match| is_match(path))
    }

    /// `fast_glob` compiles nothing, which pays for the many patterns that meet only a few paths.
    fn is_match(self, glob: &str, path: &str) -> bool {
        match self {
            Self::RootedOrName if !glob.contains('/') => glob_matches(glob, file_name(path)),
            Self::RootedOrName => glob_matches(glob.trim_start_matches('/').trim_start_matches("./"), path),
            _ => glob_matches(glob.trim_start_matches("./"), path),
        }
    }

    /// The patterns as lines of an ignore file: without braces, and without a trailing `/**`.
    pub fn gitignore_lines(globs: &[String]) -> Vec<String> {
        let expanded = globs.iter().flat_map(|glob| without_braces(glob));
        let lines = expanded.map(|glob| glob.strip_suffix("/**").unwrap_or(&glob).to_owned());
        lines.filter(|line| !line.is_empty()).collect()
    }

    /// Why a pattern can match no file at all, and the pattern that was meant.
    pub fn why_dead(self, glob: &str) -> Option<(&'static str, Option<&str>)> {
        let is_bracketed = (glob.starts_with("[*") && !glob.contains(']'))
            || (glob.starts_with('[') && glob.ends_with(']') && glob.contains('*'));
        match glob.strip_prefix("./") {
            Some(rest) if self == Self::Gitignore => Some(("a leading `./` never matches", Some(rest))),
            _ if is_bracketed => {
                Some(("its square brackets are read as part of the pattern; quote each item of the list", None))
            }
            _ if glob.contains('{') && !glob.contains('}') => {
                Some(("the list is split at the comma inside the braces", None))
            }
            _ => None,
        }
    }
}

fn gitignore_matcher(globs: &[String]) -> Matcher<'_> {
    let rules = LazyCell::new(move || {
        let mut builder = GitignoreBuilder::new("");
        let _ = builder.case_insensitive(true);
        ignores::compile(builder, GlobStyle::gitignore_lines(globs).iter().map(String::as_str))
    });
    Box::new(move |path| {
        let mut folders = ancestors(path).filter(|folder| !folder.is_empty());
        rules.matched(path, false).is_ignore() || folders.any(|folder| rules.matched(folder, true).is_ignore())
    })
}

/// `*.{ts,js}` as `*.ts` and `*.js`. Past our limit, the braces stay.
pub fn without_braces(glob: &str) -> Vec<String> {
    let mut globs = vec![glob.to_owned()];
    if glob.len() > MAX_PATTERN_BYTES {
        return globs;
    }
    for _ in 0..MAX_BRACE_GROUPS {
        let expanded: Vec<String> = globs.iter().flat_map(|glob| without_innermost_braces(glob)).collect();
        if expanded == globs || expanded.len() > MAX_PATTERNS {
            break;
        }
        globs = expanded;
    }
    globs
}

fn without_innermost_braces(glob: &str) -> Vec<String> {
    let Some((start, after)) = glob.split_once('}') else { return vec![glob.to_owned()] };
    let Some((before, choices)) = start.rsplit_once('{') else { return vec![glob.to_owned()] };
    choices.split(',').map(|choice| [before, choice.trim(), after].concat()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn matched(style: GlobStyle, globs: &[&str]) -> Vec<&'static str> {
        let globs: Vec<String> = globs.iter().map(|glob| glob.to_string()).collect();
        let matcher = style.matcher(&globs).unwrap();
        ["top.ts", "lib/src/c.py", "src/d/b.tsx", "src/a.ts"].into_iter().filter(|path| matcher(path)).collect()
    }

    #[test]
    fn gitignore_style_agrees_with_what_claude_code_loaded() {
        let matched = |globs| matched(GlobStyle::Gitignore, globs);
        assert_eq!(matched(&["*.ts"]), ["top.ts", "src/a.ts"]);
        assert_eq!(matched(&["SRC/**"]), ["lib/src/c.py", "src/d/b.tsx", "src/a.ts"]);
        assert_eq!(matched(&["src/**/*"]), ["src/d/b.tsx", "src/a.ts"]);
        assert_eq!(matched(&["/src/**"]), ["src/d/b.tsx", "src/a.ts"]);
        assert_eq!(matched(&["src/**/*.{tsx,js}"]), ["src/d/b.tsx"]);
        assert_eq!(matched(&["**/*.ts", "!src/a.ts"]), ["top.ts"]);
        assert_eq!(matched(&["*.tsx", "!src/d/**"]), ["src/d/b.tsx"]);
        assert!(matched(&["./src/**"]).is_empty());
    }

    #[test]
    fn vs_code_matches_at_any_depth_and_in_any_case() {
        let matched = |globs| matched(GlobStyle::RootedOrVsCode, globs);
        assert_eq!(matched(&["*.TS"]), ["top.ts", "src/a.ts"]);
        assert_eq!(matched(&["src/*"]), ["lib/src/c.py", "src/a.ts"]);
        assert_eq!(matched(&["**/*.ts", "!src/**"]), ["top.ts", "src/a.ts"]);
        assert_eq!(matched(&["./lib/**"]), ["lib/src/c.py"]);
        assert_eq!(matched(&["*"]).len(), 4);
    }

    #[test]
    fn braces_multiply_only_up_to_a_limit() {
        assert!(glob_matches("{a,b}/{c,d}/{e,f}/{g,h}/*.{md,txt}", "a/d/e/h/x.md"));
        assert!(!glob_matches(&("{*,*,*,*,*,*,*,*}".repeat(10) + "z"), "CLAUDE.md"));
    }

    #[test]
    fn a_rooted_name_stays_in_the_root() {
        assert_eq!(matched(GlobStyle::Rooted, &["*.ts"]), ["top.ts"]);
        assert_eq!(matched(GlobStyle::RootedOrName, &["*.ts"]), ["top.ts", "src/a.ts"]);
    }
}
