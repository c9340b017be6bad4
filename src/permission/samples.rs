//! Stand-ins for `?` and `[a-z]`, which the patterns of calls do not have.

/// What `?` is tried with. The last one is in none of the usual classes.
const ANY_CHARACTER: [char; 3] = ['x', '7', '%'];
/// Enough for `[a-zA-Z0-9_-]`.
const MAX_MEMBERS: usize = 64;

/// For a pattern in which only `*` and `?` are special: patterns with no `?`, the most natural first.
pub fn wildcard_samples(pattern: &str) -> Vec<String> {
    samples(&pattern.chars().map(Piece::of).collect::<Vec<_>>())
}

/// The same for a pattern of an ignore file, which also has classes and escapes. There is always one.
pub fn glob_samples(glob: &str) -> Vec<String> {
    let mut pieces = Vec::new();
    let mut rest = glob.chars();
    while let Some(next) = rest.next() {
        if next == '\\' {
            pieces.extend(rest.next().map(Piece::Fixed));
        } else if next == '['
            && let Some((class, after)) = rest.as_str().split_once(']')
            && !class.is_empty()
        {
            pieces.push(Piece::Class(members(class)));
            rest = after.chars();
        } else {
            pieces.push(Piece::of(next));
        }
    }
    samples(&pieces)
}

enum Piece {
    Fixed(char),
    Any,
    /// Never empty.
    Class(Vec<char>),
}

impl Piece {
    fn of(character: char) -> Self {
        if character == '?' { Self::Any } else { Self::Fixed(character) }
    }

    fn choices(&self) -> &[char] {
        match self {
            Self::Fixed(character) => std::slice::from_ref(character),
            Self::Any => &ANY_CHARACTER,
            Self::Class(members) => members,
        }
    }
}

/// The characters that a class tells from others. For `[!a]` these are `a` and some that it matches.
fn members(class: &str) -> Vec<char> {
    let (mut members, listed) = match class.strip_prefix(['!', '^']) {
        Some(listed) => (ANY_CHARACTER.to_vec(), listed),
        None => (Vec::new(), class),
    };
    let listed: Vec<char> = listed.chars().take(MAX_MEMBERS).collect();
    members.extend(listed.iter().filter(|member| **member != '-'));
    for window in listed.windows(3) {
        if let [first, '-', last] = *window {
            members.extend((first..last).skip(1).take(MAX_MEMBERS));
        }
    }
    if class.starts_with('-') || class.ends_with('-') {
        members.push('-');
    }
    members.truncate(MAX_MEMBERS);
    members
}

/// All pieces go through their choices in step, so that their numbers do not multiply.
fn samples(pieces: &[Piece]) -> Vec<String> {
    let count = pieces.iter().map(|piece| piece.choices().len()).max().unwrap_or(1);
    let nth = |n: usize| pieces.iter().map(|piece| piece.choices()[n % piece.choices().len()]).collect();
    let mut samples: Vec<String> = (0..count).map(nth).collect();
    if !pieces.iter().any(|piece| matches!(piece, Piece::Any)) {
        return samples;
    }
    // One that is too long tells `?` from `*`, and one with `*` crosses other patterns.
    for stand_in in ["xx", "*"] {
        let spell = |piece: &Piece| match piece {
            Piece::Any => stand_in.to_owned(),
            _ => piece.choices()[0].to_string(),
        };
        samples.push(pieces.iter().map(spell).collect());
    }
    samples
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_member_of_a_class_gets_a_sample() {
        assert_eq!(glob_samples("[ab]/[1-3]"), ["a/1", "b/3", "a/2"]);
        assert_eq!(glob_samples("[!a]"), ["x", "7", "%", "a"]);
        assert_eq!(glob_samples("[-]"), ["-"]);
        assert_eq!(glob_samples(r"app/\[id\]/[].ts"), ["app/[id]/[].ts"]);
        assert_eq!(wildcard_samples("[a]?"), ["[a]x", "[a]7", "[a]%", "[a]xx", "[a]*"]);
    }
}
