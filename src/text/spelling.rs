//! How alike two names are.

/// Lower case, without separators.
pub fn fold(name: &str) -> String {
    let mut folded = String::with_capacity(name.len());
    folded.extend(name.chars().filter(|c| c.is_alphanumeric()).map(|c| c.to_ascii_lowercase()));
    folded
}

/// Whether an ASCII name folds to `folded`. It allocates nothing, since each unknown key meets a hundred names.
pub fn folds_to(name: &str, folded: &str) -> bool {
    name.bytes().filter(u8::is_ascii_alphanumeric).map(|byte| byte.to_ascii_lowercase()).eq(folded.bytes())
}

/// Which letters a name has, as a quick way to rule most names out before any distance is computed.
#[derive(Clone, Copy)]
pub struct Letters(u32);

impl Letters {
    pub fn of(name: &str) -> Self {
        Self(name.bytes().filter(u8::is_ascii_alphabetic).fold(0, |bits, byte| bits | 1 << (byte & 31)))
    }

    /// How many of these letters the other name lacks. A slip adds at most one.
    pub fn missing_from(self, other: Self) -> usize {
        (self.0 & !other.0).count_ones() as usize
    }

    pub fn with(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub fn may_be_within(self, slips: usize, other: Self) -> bool {
        self.missing_from(other) <= slips && other.missing_from(self) <= slips
    }
}

/// The lower-case words of a camel, kebab or snake name.
pub fn words(name: &str) -> Vec<String> {
    let mut spaced = String::new();
    let mut after_lower = false;
    for c in name.chars() {
        if c.is_uppercase() && after_lower {
            spaced.push(' ');
        }
        after_lower = c.is_lowercase();
        spaced.extend(c.to_lowercase());
    }
    spaced.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).map(str::to_owned).collect()
}

/// The number of slips between two folded names, if it is at most `limit`.
pub fn slips(written: &str, known: &str, limit: usize) -> Option<usize> {
    if written.len().abs_diff(known.len()) > limit {
        return None;
    }
    let count = strsim::osa_distance(written, known);
    if count <= limit { Some(count) } else { None }
}

/// The one candidate that `written` is another spelling of, or a slip away from.
pub fn near_miss<'a>(written: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let (letters, written) = (Letters::of(written), fold(written));
    let mut near: Vec<(usize, &str)> = candidates
        .into_iter()
        .filter(|candidate| letters.may_be_within(2, Letters::of(candidate)))
        .filter_map(|candidate| {
            let known = fold(candidate);
            let limit = match known.len() {
                0..4 => 0,
                4..=10 => 1,
                _ => 2,
            };
            Some((slips(&written, &known, limit)?, candidate))
        })
        .collect();
    near.sort_unstable();
    near.dedup();
    match near[..] {
        [(_, only)] => Some(only),
        [(best, nearest), (next, _), ..] if best < next => Some(nearest),
        _ => None,
    }
}
