/// A half-open byte range. A BOM and carriage returns count like any other bytes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Span {
    pub start: usize,
    pub end: usize,
}

impl Span {
    pub const fn new(start: usize, end: usize) -> Self {
        Self { start, end }
    }

    pub const fn at(start: usize, len: usize) -> Self {
        Self { start, end: start + len }
    }

    pub const fn len(self) -> usize {
        self.end - self.start
    }

    pub const fn is_empty(self) -> bool {
        self.start == self.end
    }

    pub const fn shifted(self, by: usize) -> Self {
        Self { start: self.start + by, end: self.end + by }
    }

    /// Whether a cursor at `offset` is in the span or at either edge.
    pub const fn touches(self, offset: usize) -> bool {
        self.start <= offset && offset <= self.end
    }

    /// Whether the spans overlap or are adjacent.
    pub const fn meets(self, other: Self) -> bool {
        self.start <= other.end && other.start <= self.end
    }

    pub fn of(self, text: &str) -> &str {
        &text[self.start..self.end]
    }

    /// The span without the quotes at its edges, if it has both.
    pub fn unquoted(self, text: &str) -> Self {
        let source = self.of(text);
        let is_quoted = source.len() > 1 && source.starts_with(['"', '\'']) && source.ends_with(['"', '\'']);
        if is_quoted { Self::new(self.start + 1, self.end - 1) } else { self }
    }

    /// The span without the white space at its edges.
    pub fn trimmed(self, text: &str) -> Self {
        let kept = self.of(text).trim_end();
        let end = self.start + kept.len();
        Self::new(end - kept.trim_start().len(), end)
    }
}

impl From<std::ops::Range<usize>> for Span {
    fn from(range: std::ops::Range<usize>) -> Self {
        Self::new(range.start, range.end)
    }
}
