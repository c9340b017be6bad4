//! JSON as nodes. It reads on after a fault, so that a file that a runtime rejects still shows what was meant.

mod tokens;

use super::node::{Data, Entry, MAX_DEPTH, Node, Parsed, Style, SyntaxError};
use crate::text::{Edit, Span};
use std::iter::Peekable;
use tokens::{Token, TokenKind};

const MAX_ERRORS: usize = 20;

/// What a runtime's parser takes beyond the standard.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Leniency {
    Strict,
    Comments,
    CommentsAndTrailingCommas,
}

/// A text without any value is an empty map.
pub fn parse(text: &str, leniency: Leniency) -> Parsed {
    let mut errors = Vec::new();
    let tokens = tokens::read(text, leniency, &mut errors).into_iter().peekable();
    let mut builder = Builder { text, leniency, tokens, errors, end: 0 };
    let root = match builder.root() {
        Ok(root) => root,
        Err(TooDeep(span)) => return Parsed::refused(SyntaxError::too_deep(span)),
    };
    let mut errors = builder.errors;
    errors.sort_by_key(|error| error.span.start);
    errors.dedup_by_key(|error| error.span.start);
    errors.truncate(MAX_ERRORS);
    Parsed { root, errors }
}

/// The tokens before and after a part of the text, past any comments. Empty where there is none.
pub fn tokens_around(text: &str, part: Span) -> (Span, Span) {
    let tokens = tokens::read(text, Leniency::Comments, &mut Vec::new());
    let previous = tokens.iter().rfind(|token| token.span.end <= part.start);
    let next = tokens.iter().find(|token| token.span.start >= part.end);
    (
        previous.map_or(Span::at(part.start, 0), |token| token.span),
        next.map_or(Span::at(part.end, 0), |token| token.span),
    )
}

/// `text` as a string, which YAML and TOML read the same way.
pub fn quote(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}

struct TooDeep(Span);

struct Builder<'a> {
    text: &'a str,
    leniency: Leniency,
    tokens: Peekable<std::vec::IntoIter<Token>>,
    errors: Vec<SyntaxError>,
    /// Where the last token that was taken ends.
    end: usize,
}

impl Builder<'_> {
    fn root(&mut self) -> Result<Node, TooDeep> {
        let root = self.value(0)?;
        if let Some(extra) = self.tokens.next() {
            self.fault(extra.span, "nothing may stand outside the outermost braces");
        }
        Ok(root.unwrap_or_else(Node::empty_map))
    }

    fn take_if(&mut self, is_wanted: impl Fn(&TokenKind) -> bool) -> Option<Token> {
        let token = self.tokens.next_if(|token| is_wanted(&token.kind))?;
        self.end = token.span.end;
        Some(token)
    }

    fn fault(&mut self, span: Span, message: &str) {
        self.errors.push(SyntaxError::new(span, message));
    }

    /// `None` if no value starts here.
    fn value(&mut self, depth: usize) -> Result<Option<Node>, TooDeep> {
        let starts_value =
            |kind: &TokenKind| matches!(kind, TokenKind::OpenMap | TokenKind::OpenList | TokenKind::Scalar(..));
        let Some(Token { kind, span }) = self.take_if(starts_value) else { return Ok(None) };
        if depth > MAX_DEPTH {
            return Err(TooDeep(span));
        }
        let data = match kind {
            TokenKind::Scalar(style, text) => return Ok(Some(Node { span, style, data: Data::Scalar(text) })),
            TokenKind::OpenMap => {
                Data::Map(self.members(span, TokenKind::CloseMap, |builder| builder.entry(depth + 1))?)
            }
            _ => Data::List(self.members(span, TokenKind::CloseList, |builder| builder.value(depth + 1))?),
        };
        Ok(Some(Node { span: Span::new(span.start, self.end), style: Style::Flow, data }))
    }

    /// The entries or items up to `closer`, with the commas between them.
    fn members<T>(
        &mut self,
        opener: Span,
        closer: TokenKind,
        member: impl Fn(&mut Self) -> Result<Option<T>, TooDeep>,
    ) -> Result<Vec<T>, TooDeep> {
        let mut members = Vec::new();
        let mut comma = None;
        while let Some(next) = self.tokens.peek() {
            if matches!(next.kind, TokenKind::CloseMap | TokenKind::CloseList) {
                break;
            }
            let (next, previous_end) = (next.span, self.end);
            let Some(read) = member(self)? else {
                self.take_if(|_| true);
                self.fault(next, &format!("`{}` is not expected here", next.of(self.text)));
                continue;
            };
            if comma.is_none() && !members.is_empty() {
                let error = SyntaxError::new(next, "a comma is missing before this");
                self.errors.push(error.mended("Add the comma", Edit::insert(previous_end, ",")));
            }
            members.push(read);
            comma = self.take_if(|kind| *kind == TokenKind::Comma);
        }
        if self.take_if(|kind| *kind == closer).is_none() {
            self.fault(opener, &format!("this `{}` is not closed", opener.of(self.text)));
        } else if let Some(comma) = comma
            && self.leniency != Leniency::CommentsAndTrailingCommas
        {
            let error = SyntaxError::new(comma.span, "no comma may follow the last entry");
            self.errors.push(error.mended("Remove the comma", Edit::delete(comma.span)));
        }
        Ok(members)
    }

    /// `None` if no key stands here.
    fn entry(&mut self, depth: usize) -> Result<Option<Entry>, TooDeep> {
        let Some(Token { kind: TokenKind::Scalar(style, key), span }) =
            self.take_if(|kind| matches!(kind, TokenKind::Scalar(..)))
        else {
            return Ok(None);
        };
        if style == Style::Plain {
            self.fault(span, "a key has to stand in double quotes");
        }
        let value = match self.take_if(|kind| *kind == TokenKind::Colon) {
            Some(_) => self.value(depth)?,
            None => None,
        };
        let value = value.unwrap_or_else(|| {
            self.fault(span, "a key needs a colon and a value");
            Node { span: Span::at(self.end, 0), style: Style::Broken, data: Data::Scalar(String::new()) }
        });
        Ok(Some(Entry { key, key_span: span.unquoted(self.text), value }))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn faults(text: &str, leniency: Leniency) -> Vec<&str> {
        parse(text, leniency).errors.iter().map(|error| error.span.of(text)).collect()
    }

    #[test]
    fn spans_are_exact_bytes_and_a_key_leaves_its_quotes_out() {
        let text = "\u{feff}{\"é\": \"😀\",\r\n \"list\": [1, null]}";
        let document = parse(text, Leniency::Strict);
        let entries = document.root.map().unwrap();
        let spans: Vec<_> = entries.iter().map(|e| (e.key_span.of(text), e.value.span.of(text))).collect();
        assert_eq!(spans, [("é", "\"😀\""), ("list", "[1, null]")]);
        assert_eq!(document.errors, []);
    }

    #[test]
    fn each_leniency_has_its_own_faults() {
        let text = "{ // why\n\"a\": [1,] }";
        assert_eq!(faults(text, Leniency::Strict), ["// why", ","]);
        assert_eq!(faults(text, Leniency::Comments), [","]);
        assert!(faults(text, Leniency::CommentsAndTrailingCommas).is_empty());
    }

    #[test]
    fn a_fault_hides_no_later_key() {
        let text = "{\n\"a\": 1\n\"hal\n\"b\": \"C:\\x\",\nc: [2\n}";
        let document = parse(text, Leniency::Strict);
        let keys: Vec<_> = document.root.map().unwrap().iter().map(|entry| entry.key.as_str()).collect();
        assert_eq!(keys, ["a", "hal", "b", "c"]);
    }

    #[test]
    fn nesting_is_limited() {
        assert!(parse(&"[".repeat(50_000), Leniency::Strict).errors[0].is_limit);
    }

    #[test]
    fn strict_reading_agrees_with_another_parser() {
        let pieces =
            ["{", "}", "[", "]", ",", ":", "\"a\"", "\"a\":", "1", "01", "true", " ", "\n", "'", "\"", "\\", "-"];
        let mut random = fastrand::Rng::with_seed(7);
        for _ in 0..20_000 {
            let inside: String = (0..random.usize(..6)).map(|_| pieces[random.usize(..pieces.len())]).collect();
            for text in [format!("{{{inside}}}"), format!("[{inside}]")] {
                let is_valid = serde_json::from_str::<serde_json::Value>(&text).is_ok();
                assert_eq!(faults(&text, Leniency::Strict).is_empty(), is_valid, "{text}");
            }
        }
    }
}
