//! Starlark's words, strings and marks, grouped into statements.

use crate::syntax::fence::BOM;
use crate::syntax::node::SyntaxError;
use crate::text::{Edit, Span};

const KEYWORDS: [&str; 15] = [
    "and", "break", "continue", "def", "elif", "else", "for", "if", "in", "lambda", "load", "not", "or", "pass",
    "return",
];

#[derive(Clone, Debug, PartialEq)]
pub enum TokenKind {
    Name,
    Keyword,
    /// A string, without quotes and escapes.
    Text(String),
    /// A number, or a string that is filled in.
    Computed,
    Mark(char),
}

#[derive(Clone, Debug)]
pub struct Token {
    pub kind: TokenKind,
    pub span: Span,
}

impl Token {
    fn starts_a_value(&self) -> bool {
        matches!(self.kind, TokenKind::Name | TokenKind::Text(_) | TokenKind::Computed)
    }

    fn ends_a_value(&self) -> bool {
        self.starts_a_value() || matches!(self.kind, TokenKind::Mark(')' | ']' | '}'))
    }
}

/// The statements, none of them empty, as far as the first fault.
pub fn statements(text: &str) -> (Vec<Vec<Token>>, Vec<SyntaxError>) {
    let at = if text.starts_with(BOM) { BOM.len() } else { 0 };
    let mut scanner = Scanner { text, at, done: Vec::new(), current: Vec::new(), open: Vec::new() };
    let errors = scanner.scan().err().into_iter().collect();
    (scanner.done, errors)
}

struct Scanner<'a> {
    text: &'a str,
    at: usize,
    done: Vec<Vec<Token>>,
    current: Vec<Token>,
    /// The brackets that are not closed yet.
    open: Vec<Span>,
}

impl Scanner<'_> {
    fn scan(&mut self) -> Result<(), SyntaxError> {
        while let Some(next) = self.text[self.at..].chars().next() {
            let rest = &self.text[self.at..];
            match next {
                '\n' | ';' if self.open.is_empty() => {
                    self.end_statement();
                    self.at += 1;
                }
                ' ' | '\t' | '\r' | '\n' => self.at += 1,
                '#' => self.at += rest.find('\n').unwrap_or(rest.len()),
                '\\' if rest[1..].starts_with(['\r', '\n']) => self.at += rest.find('\n').map_or(1, |end| end + 1),
                _ => {
                    let start = self.at;
                    let kind = self.token(next)?;
                    self.push(Token { kind, span: Span::new(start, self.at) })?;
                }
            }
        }
        if let Some(&bracket) = self.open.last() {
            return Err(SyntaxError::new(bracket, "this bracket is never closed"));
        }
        self.end_statement();
        Ok(())
    }

    fn end_statement(&mut self) {
        if !self.current.is_empty() {
            self.done.push(std::mem::take(&mut self.current));
        }
    }

    fn push(&mut self, token: Token) -> Result<(), SyntaxError> {
        match self.current.last() {
            Some(last) if last.ends_a_value() && token.starts_a_value() && !self.open.is_empty() => {
                let comma = Edit::insert(last.span.end, ",");
                return Err(SyntaxError::new(token.span, "a comma is missing before this").mended("Add a comma", comma));
            }
            Some(last) if last.ends_a_value() && token.starts_a_value() => {
                return Err(SyntaxError::new(token.span, "this is no call and no assignment"));
            }
            None if matches!(token.kind, TokenKind::Mark(mark) if !"([{-+~".contains(mark)) => {
                return Err(SyntaxError::new(
                    token.span,
                    "no statement starts with this, and a comment starts with `#`",
                ));
            }
            _ => {}
        }
        match token.kind {
            TokenKind::Mark('(' | '[' | '{') => self.open.push(token.span),
            TokenKind::Mark(close @ (')' | ']' | '}')) => {
                let open = self.open.pop().map_or("", |open| open.of(self.text));
                if !matches!((open, close), ("(", ')') | ("[", ']') | ("{", '}')) {
                    return Err(SyntaxError::new(token.span, "this bracket closes no other"));
                }
            }
            _ => {}
        }
        self.current.push(token);
        Ok(())
    }

    fn token(&mut self, first: char) -> Result<TokenKind, SyntaxError> {
        let rest = &self.text[self.at..];
        let word = &rest[..rest.find(|c: char| !c.is_ascii_alphanumeric() && c != '_').unwrap_or(rest.len())];
        self.at += word.len();
        if matches!(word, "" | "r" | "f" | "b" | "fr") && rest[word.len()..].starts_with(['"', '\'']) {
            let text = self.string(word)?;
            return Ok(if matches!(word, "" | "r") { TokenKind::Text(text) } else { TokenKind::Computed });
        }
        if word.is_empty() {
            let span = Span::at(self.at, first.len_utf8());
            self.at = span.end;
            if !first.is_ascii_punctuation() || "`$?@\\".contains(first) {
                return Err(SyntaxError::new(span, "this character belongs in a string or a comment"));
            }
            return Ok(TokenKind::Mark(first));
        }
        if first.is_ascii_digit() {
            return Ok(TokenKind::Computed);
        }
        Ok(if KEYWORDS.contains(&word) { TokenKind::Keyword } else { TokenKind::Name })
    }

    fn string(&mut self, prefix: &str) -> Result<String, SyntaxError> {
        let rest = &self.text[self.at..];
        let quote = if rest.starts_with("\"\"\"") || rest.starts_with("'''") { &rest[..3] } else { &rest[..1] };
        let body = &rest[quote.len()..];
        let mut text = String::new();
        let mut characters = body.char_indices();
        while let Some((at, character)) = characters.next() {
            match character {
                _ if body[at..].starts_with(quote) => {
                    self.at += at + 2 * quote.len();
                    return Ok(text);
                }
                '\n' if quote.len() == 1 => break,
                '\\' => match characters.next().map(|(_, escaped)| escaped) {
                    Some(escaped) if prefix.contains('r') => text.extend(['\\', escaped]),
                    Some('n') => text.push('\n'),
                    Some('t') => text.push('\t'),
                    Some('\r') => drop(characters.next()),
                    Some('\n') | None => {}
                    Some(escaped @ ('\\' | '"' | '\'')) => text.push(escaped),
                    Some(escaped) => text.extend(['\\', escaped]),
                },
                _ => text.push(character),
            }
        }
        let line = Span::at(self.at, rest.find(['\r', '\n']).unwrap_or(rest.len()));
        Err(SyntaxError::new(line, "this string is never closed"))
    }
}
