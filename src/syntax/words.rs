//! Splits one string into the entries of a list, as runtimes do for tools, names and globs.

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Split {
    /// The string is one entry.
    Never,
    Commas,
    CommasOutsideBraces,
    /// Line ends and `;` do not separate, and an unclosed `(` swallows the rest.
    CommasAndSpacesOutsideParentheses,
    /// The alternatives of a pattern such as `Edit|Write`.
    BarsAndCommas,
}

impl Split {
    pub fn words(self, text: &str) -> impl Iterator<Item = &str> {
        let mut enclosed = false;
        let separates = move |c: char| {
            match (self, c) {
                (Self::CommasOutsideBraces, '{') | (Self::CommasAndSpacesOutsideParentheses, '(') => enclosed = true,
                (Self::CommasOutsideBraces, '}') | (Self::CommasAndSpacesOutsideParentheses, ')') => enclosed = false,
                // From its first group on, a pattern is a regular expression and no list of names.
                (Self::BarsAndCommas, '(') => enclosed = true,
                (Self::Never, _) => {}
                (_, ',') | (Self::CommasAndSpacesOutsideParentheses, ' ') | (Self::BarsAndCommas, '|') => {
                    return !enclosed;
                }
                _ => {}
            }
            false
        };
        text.split(separates).map(str::trim).filter(|word| !word.is_empty())
    }
}

/// `Bash(git *)` as its tool and its pattern.
pub fn tool_and_pattern(entry: &str) -> (&str, Option<&str>) {
    match entry.strip_suffix(')').and_then(|entry| entry.split_once('(')) {
        Some((tool, pattern)) => (tool, Some(pattern)),
        None => (entry, None),
    }
}
