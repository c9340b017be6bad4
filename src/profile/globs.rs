//! How runtimes match a rule's patterns against paths.

/// Each group of braces multiplies the work of matching.
const MAX_BRACE_GROUPS: usize = 4;
const MAX_PATTERNS: usize = 200;
const MAX_PATTERN_BYTES: usize = 512;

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

struct Pattern {
    glob: String,
    includes: bool,
}

fn as_in_vs_code(glob: &str) -> String {
    let prefix = if glob.starts_with("**/") || glob.starts_with('/') { "" } else { "**/" };
    format!("{prefix}{}", glob.to_lowercase())
}

impl GlobStyle {
    /// Whether a path is matched. The last matching pattern decides, and `!` negates. `None` past our limits.
    pub fn matcher(self, globs: &[String]) -> Option<impl Fn(&str) -> bool + use<>> {
        let is_tame = |glob: &String| glob.len() <= MAX_PATTERN_BYTES && glob.matches('{').count() <= MAX_BRACE_GROUPS;
        if globs.len() > MAX_PATTERNS || !globs.iter().all(is_tame) {
            return None;
        }
        let mut patterns = Vec::new();
        for glob in globs {
            let includes = !glob.starts_with('!');
            patterns
                .extend(self.rooted(glob.trim_start_matches('!')).into_iter().map(|glob| Pattern { glob, includes }));
        }
        let for_vs_code: Vec<String> = if self == Self::RootedOrVsCode {
            globs.iter().map(|glob| as_in_vs_code(glob)).collect()
        } else {
            Vec::new()
        };
        Some(move |path: &str| {
            let is_folded = self == Self::Gitignore || !for_vs_code.is_empty();
            let lower = if is_folded { path.to_lowercase() } else { String::new() };
            let path = if self == Self::Gitignore { &lower } else { path };
            let last_match = patterns.iter().rfind(|pattern| fast_glob::glob_match(&pattern.glob, path));
            last_match.is_some_and(|pattern| pattern.includes)
                || for_vs_code.iter().any(|glob| fast_glob::glob_match(glob, &lower))
        })
    }

    fn rooted(self, glob: &str) -> Vec<String> {
        let anywhere = |glob: &str| {
            if glob.contains('/') { glob.trim_start_matches('/').to_owned() } else { format!("**/{glob}") }
        };
        match self {
            Self::Gitignore => {
                let pattern = anywhere(glob.trim_end_matches("/**").trim_end_matches('/')).to_lowercase();
                vec![format!("{pattern}/**"), pattern]
            }
            Self::Rooted | Self::RootedOrVsCode => vec![glob.trim_start_matches("./").to_owned()],
            Self::RootedOrName => vec![anywhere(glob).trim_start_matches("./").to_owned()],
        }
    }

    /// Why a pattern can match no file at all, and the pattern that was meant.
    pub fn flaw(self, glob: &str) -> Option<(&'static str, Option<&str>)> {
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

#[cfg(test)]
mod tests {
    use super::*;

    fn matched(style: GlobStyle, globs: &[&str]) -> Vec<&'static str> {
        let matcher = style.matcher(&globs.iter().map(|glob| glob.to_string()).collect::<Vec<_>>()).unwrap();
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
    fn a_rooted_name_stays_in_the_root() {
        assert_eq!(matched(GlobStyle::Rooted, &["*.ts"]), ["top.ts"]);
        assert_eq!(matched(GlobStyle::RootedOrName, &["*.ts"]), ["top.ts", "src/a.ts"]);
    }
}
