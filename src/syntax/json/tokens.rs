//! Cuts JSON into tokens and goes on after a bad one.

use super::Leniency;
use crate::syntax::fence::BOM;
use crate::syntax::node::{Style, SyntaxError};
use crate::text::{Edit, Span, line_around};
use jsonc_parser::errors::ParseErrorKind;
use jsonc_parser::tokens::Token as Scanned;
use jsonc_parser::{Scanner, ScannerOptions};

/// A bad token can cost a scan of the rest of the text, so reading stops after this many.
const MAX_BAD_TOKENS: usize = 100;
const OPTIONS: ScannerOptions = ScannerOptions {
    allow_single_quoted_strings: true,
    allow_hexadecimal_numbers: false,
    allow_unary_plus_numbers: false,
    allow_bare_decimal_point_numbers: false,
    allow_non_finite_numbers: false,
    allow_extended_string_escapes: false,
};

pub struct Token {
    pub kind: TokenKind,
    pub span: Span,
}

#[derive(Clone, PartialEq)]
pub enum TokenKind {
    OpenMap,
    CloseMap,
    OpenList,
    CloseList,
    Comma,
    Colon,
    Scalar(Style, String),
}

/// Comments are left out.
pub fn read(text: &str, leniency: Leniency, errors: &mut Vec<SyntaxError>) -> Vec<Token> {
    let mut reader = Reader { text, leniency, tokens: Vec::new(), errors };
    let mut start = if text.starts_with(BOM) { BOM.len() } else { 0 };
    for _ in 0..MAX_BAD_TOKENS {
        let Some(after_bad_token) = reader.scan_from(start) else { break };
        start = after_bad_token;
    }
    reader.tokens
}

struct Reader<'a> {
    text: &'a str,
    leniency: Leniency,
    tokens: Vec<Token>,
    errors: &'a mut Vec<SyntaxError>,
}

impl Reader<'_> {
    /// Scans up to the first bad token, and says where that ends.
    fn scan_from(&mut self, start: usize) -> Option<usize> {
        let mut scanner = Scanner::new(&self.text[start..], &OPTIONS);
        let mut previous_end = start;
        loop {
            let scanned = scanner.scan();
            let token_start = start + scanner.token_start();
            self.check_blanks(Span::new(previous_end, token_start));
            let token = match scanned {
                Ok(token) => token?,
                Err(error) => return Some(self.skip_bad_token(token_start, error.kind())),
            };
            let span = Span::new(token_start, start + scanner.token_end());
            let is_unclosed = matches!(token, Scanned::String(_)) && span.of(self.text).contains(['\n', '\r']);
            if is_unclosed {
                return Some(self.skip_bad_string(token_start));
            }
            self.push(token, span);
            previous_end = span.end;
        }
    }

    /// The scanner skips every kind of space, but JSON has only four.
    fn check_blanks(&mut self, gap: Span) {
        let is_foreign = |(_, blank): &(usize, char)| !matches!(blank, ' ' | '\t' | '\n' | '\r');
        if let Some((at, blank)) = gap.of(self.text).char_indices().find(is_foreign) {
            let span = Span::at(gap.start + at, blank.len_utf8());
            let message = format!("U+{:04X} is no space in JSON", u32::from(blank));
            self.errors.push(SyntaxError::new(span, message).mended("Use an ordinary space", Edit::replace(span, " ")));
        }
    }

    fn push(&mut self, token: Scanned, span: Span) {
        let source = span.of(self.text);
        let kind = match token {
            Scanned::OpenBrace => TokenKind::OpenMap,
            Scanned::CloseBrace => TokenKind::CloseMap,
            Scanned::OpenBracket => TokenKind::OpenList,
            Scanned::CloseBracket => TokenKind::CloseList,
            Scanned::Comma => TokenKind::Comma,
            Scanned::Colon => TokenKind::Colon,
            Scanned::Boolean(_) | Scanned::Number(_) | Scanned::Null => {
                TokenKind::Scalar(Style::Plain, source.to_owned())
            }
            Scanned::String(value) => {
                self.check_string(&value, span);
                TokenKind::Scalar(Style::Quoted, value.into_owned())
            }
            Scanned::Word(word) => {
                self.errors.push(SyntaxError::new(span, "text has to stand in double quotes"));
                TokenKind::Scalar(Style::Broken, word.to_owned())
            }
            Scanned::CommentLine(_) | Scanned::CommentBlock(_) => return self.check_comment(span),
        };
        self.tokens.push(Token { kind, span });
    }

    fn check_string(&mut self, value: &str, span: Span) {
        let source = span.of(self.text);
        let problem = if source.starts_with('\'') {
            "text has to stand in double quotes"
        } else if source.contains(|c: char| c < ' ') {
            "a tab or control character in a string has to be escaped"
        } else {
            return;
        };
        let quoted = Edit::replace(span, super::quote(value));
        self.errors.push(SyntaxError::new(span, problem).mended("Write it as a JSON string", quoted));
    }

    fn check_comment(&mut self, span: Span) {
        if self.leniency == Leniency::Strict {
            let before = self.text[..span.start].trim_end().len();
            let removal = Edit::delete(Span::new(before, span.trimmed(self.text).end));
            let error = SyntaxError::new(span.trimmed(self.text), "comments are not allowed");
            self.errors.push(error.mended("Remove the comment", removal));
        }
    }

    fn skip_bad_token(&mut self, start: usize, kind: &ParseErrorKind) -> usize {
        let rest = &self.text[start..line_around(self.text, start).end];
        if rest.starts_with(['"', '\'']) {
            return self.skip_bad_string(start);
        }
        if rest.starts_with('#') || rest.starts_with("/*") {
            let message = if rest.starts_with('#') { "`#` starts no comment" } else { "the comment is not closed" };
            self.errors.push(SyntaxError::new(Span::at(start, rest.len()), message));
            return start + rest.len();
        }
        let message = match kind {
            _ if rest.starts_with(['“', '”', '‘', '’']) => "curly quotes do not make a string".to_owned(),
            kind => kind.to_string().to_lowercase(),
        };
        let first = rest.chars().next().map_or(0, char::len_utf8);
        let length = rest[first..].find([',', ':', ']', '}']).map_or(rest.len(), |at| first + at);
        self.push_bad(Span::at(start, length), &message)
    }

    /// The string ends at its closing quote if its line has one.
    fn skip_bad_string(&mut self, start: usize) -> usize {
        let rest = &self.text[start..line_around(self.text, start).end];
        let mut is_escaped = false;
        for (at, byte) in rest.bytes().enumerate().skip(1) {
            if byte == rest.as_bytes()[0] && !is_escaped {
                return self.push_bad(Span::at(start, at + 1), "a backslash in a string has to be written `\\\\`");
            }
            is_escaped = byte == b'\\' && !is_escaped;
        }
        self.push_bad(Span::at(start, rest.len()), "the string is not closed on its line")
    }

    fn push_bad(&mut self, span: Span, message: &str) -> usize {
        let value = span.of(self.text).trim_matches(['"', '\'', '“', '”', ' ']);
        self.errors.push(SyntaxError::new(span, message));
        self.tokens.push(Token { kind: TokenKind::Scalar(Style::Broken, value.to_owned()), span });
        span.end
    }
}
