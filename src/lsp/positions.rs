//! Byte offsets to the protocol's UTF-16 positions, and back.

use crate::syntax::fence::BOM;
use crate::text::{Edit, Span};
use ropey::Rope;
use tower_lsp::lsp_types::{Position, Range, TextEdit};

/// Lines and columns of one text, as an editor has them.
#[derive(Clone, Default)]
pub struct Positions {
    shown: Rope,
    /// The length of a byte order mark that the analysed text has and that the editor does not show.
    hidden: usize,
}

impl Positions {
    /// For a text that the editor would load from disk.
    pub fn of_saved(text: &str) -> Self {
        let shown = text.strip_prefix(BOM).unwrap_or(text);
        Self { shown: Rope::from_str(shown), hidden: text.len() - shown.len() }
    }

    /// `analysed` is the buffer's text, with or without a byte order mark before it.
    pub fn of_buffer(shown: &Rope, analysed: &str) -> Self {
        let hidden = if analysed.len() == BOM.len() + shown.len_bytes() { BOM.len() } else { 0 };
        Self { shown: shown.clone(), hidden }
    }

    pub fn offset(&self, position: Position) -> usize {
        self.hidden + self.shown.char_to_byte(char_at(&self.shown, position))
    }

    pub fn span(&self, range: Range) -> Span {
        let (start, end) = (self.offset(range.start), self.offset(range.end));
        Span::new(start.min(end), start.max(end))
    }

    pub fn position(&self, offset: usize) -> Position {
        let rope = &self.shown;
        let at = rope.byte_to_char(offset.saturating_sub(self.hidden).min(rope.len_bytes()));
        let line = rope.char_to_line(at);
        let column = rope.char_to_utf16_cu(at) - rope.char_to_utf16_cu(rope.line_to_char(line));
        Position::new(line as u32, column as u32)
    }

    pub fn range(&self, span: Span) -> Range {
        Range::new(self.position(span.start), self.position(span.end))
    }

    /// Where a finding is shown: a finding about the whole file, or about what is not shown, is on the first line.
    pub fn marked(&self, span: Option<Span>) -> Range {
        match span {
            Some(span) if span.end > self.hidden => self.range(span),
            _ => Range::new(Position::default(), self.position(self.offset(Position::new(0, u32::MAX)))),
        }
    }

    /// Leaves out what would change only the hidden mark, since no edit of the buffer can.
    pub fn edits(&self, edits: &[Edit]) -> Vec<TextEdit> {
        let mut converted = Vec::new();
        for edit in edits {
            let text = if edit.span.start < self.hidden { edit.text.trim_start_matches(BOM) } else { &edit.text };
            if edit.span.end > self.hidden || !text.is_empty() {
                converted.push(TextEdit::new(self.range(edit.span), text.to_owned()));
            }
        }
        converted
    }
}

/// The index of the character at a position. One past a line's end or the text's means that end.
pub fn char_at(rope: &Rope, position: Position) -> usize {
    let Some(line) = rope.get_line(position.line as usize) else { return rope.len_chars() };
    let ending = line.chars_at(line.len_chars()).reversed().take(2).take_while(|c| matches!(c, '\r' | '\n')).count();
    let column = line.utf16_cu_to_char((position.character as usize).min(line.len_utf16_cu() - ending));
    rope.line_to_char(position.line as usize) + column
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_protocols_line_endings_end_a_line() {
        let positions = Positions::of_saved("a\u{2028}\u{85}\u{c}\u{b}b\rc\r\nd");
        assert_eq!(positions.shown.len_lines(), 3);
    }

    #[test]
    fn positions_are_utf16_and_clamped() {
        let positions = Positions::of_saved("é😀x\r\nnext");
        assert_eq!(positions.position(6), Position::new(0, 3));
        let offsets =
            [(0, 3), (0, 2), (0, 99), (9, 0)].map(|(line, character)| positions.offset(Position::new(line, character)));
        assert_eq!(offsets, [6, 2, 7, 13]);
    }

    #[test]
    fn a_byte_order_mark_takes_no_column_and_no_edit() {
        let positions = Positions::of_saved("\u{feff}ab");
        assert_eq!((positions.position(4), positions.offset(Position::new(0, 1))), (Position::new(0, 1), 4));
        let edits = [Edit::delete(Span::new(0, 3)), Edit::replace(Span::new(0, 4), "\u{feff}x")];
        let first_letter = Range::new(Position::new(0, 0), Position::new(0, 1));
        assert_eq!(positions.edits(&edits), [TextEdit::new(first_letter, "x".into())]);
    }
}
