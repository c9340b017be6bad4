//! The plain part of Starlark as nodes: calls whose arguments are strings, lists and simple variables.
//!
//! The root has one entry for each function that is called, with a list of the calls, each a map of its arguments.
//! Nothing is evaluated, so any other statement is only listed, under `OTHER`.

mod tokens;

use super::node::{Data, Entry, MAX_DEPTH, Node, Parsed, Style, SyntaxError};
use crate::text::Span;
use rustc_hash::FxHashMap;
use tokens::{Token, TokenKind};

pub const OTHER: &str = "other_statements";
/// Variables that hold each other can stand for far more than the file does.
const MAX_COPIED_NODES: usize = 200_000;

/// `parameters` names a function's arguments in order, for those that are given without a name.
pub fn parse(text: &str, parameters: fn(&str) -> &'static [&'static str]) -> Parsed {
    let (statements, errors) = tokens::statements(text);
    let mut reader = Reader { text, parameters, variables: FxHashMap::default(), copied: 0, is_plain: true };
    let mut calls: Vec<Entry> = Vec::new();
    let mut positions = FxHashMap::default();
    let mut document = Parsed { root: Node::empty_map(), errors };
    for statement in &statements {
        let span = Span::new(statement[0].span.start, statement[statement.len() - 1].span.end);
        let (key, node) = match reader.statement(statement, span) {
            Ok(None) => continue,
            Ok(Some(call)) => (statement[0].span.of(text), call),
            Err(Stop::NotPlain) => {
                reader.is_plain = false;
                (OTHER, Node { span, style: Style::Block, data: Data::Scalar(span.of(text).to_owned()) })
            }
            Err(Stop::Error(error)) if error.is_limit => return Parsed::refused(error),
            Err(Stop::Error(error)) => {
                document.errors.push(error);
                continue;
            }
        };
        let position = *positions.entry(key).or_insert(calls.len());
        if position == calls.len() {
            let value = Node { span, style: Style::Block, data: Data::List(Vec::new()) };
            calls.push(Entry { key: key.to_owned(), key_span: statement[0].span, value });
        }
        let list = &mut calls[position].value;
        list.span.end = span.end;
        if let Data::List(items) = &mut list.data {
            items.push(node);
        }
    }
    // Later faults may follow from the first.
    document.errors.sort_by_key(|error| error.span);
    document.errors.truncate(1);
    document.root = Node { span: Span::new(0, text.len()), style: Style::Block, data: Data::Map(calls) };
    document
}

enum Stop {
    NotPlain,
    Error(SyntaxError),
}

struct Reader<'a> {
    text: &'a str,
    parameters: fn(&str) -> &'static [&'static str],
    variables: FxHashMap<&'a str, Node>,
    copied: usize,
    /// Whether every statement so far was understood, so that each name that is defined is known.
    is_plain: bool,
}

impl<'a> Reader<'a> {
    /// The node of a call. `None` for an assignment, or a string that stands alone.
    fn statement(&mut self, tokens: &[Token], span: Span) -> Result<Option<Node>, Stop> {
        let [first, rest @ ..] = tokens else { return Ok(None) };
        let name = first.span.of(self.text);
        let is_in_a_block = self.text[..first.span.start].ends_with([' ', '\t']) && !self.is_plain;
        match (&first.kind, rest) {
            _ if is_in_a_block => Err(Stop::NotPlain),
            (TokenKind::Text(_), []) => Ok(None),
            (TokenKind::Name, [Token { kind: TokenKind::Mark('='), .. }, value @ ..]) => {
                let mut rest = value;
                let value = self.sum(&mut rest, 0)?;
                if !rest.is_empty() {
                    return Err(Stop::NotPlain);
                }
                self.variables.insert(name, value);
                Ok(None)
            }
            (TokenKind::Name, [Token { kind: TokenKind::Mark('('), .. }, arguments @ ..]) => {
                let may_be_defined = !self.is_plain || matches!(name, "print" | "fail");
                if (self.parameters)(name).is_empty() && may_be_defined {
                    return Err(Stop::NotPlain);
                }
                let entries = self.arguments(name, arguments)?;
                Ok(Some(Node { span, style: Style::Flow, data: Data::Map(entries) }))
            }
            _ => Err(Stop::NotPlain),
        }
    }

    fn arguments(&mut self, function: &str, mut rest: &[Token]) -> Result<Vec<Entry>, Stop> {
        let mut entries = Vec::new();
        while take(&mut rest, ')').is_none() {
            let (key, key_span) = match rest {
                [Token { kind: TokenKind::Name, span }, Token { kind: TokenKind::Mark('='), .. }, value @ ..] => {
                    rest = value;
                    (span.of(self.text), *span)
                }
                [next, ..] => {
                    let name = (self.parameters)(function).get(entries.len()).ok_or(Stop::NotPlain)?;
                    (*name, Span::at(next.span.start, 0))
                }
                [] => return Err(Stop::NotPlain),
            };
            entries.push(Entry { key: key.to_owned(), key_span, value: self.sum(&mut rest, 0)? });
            separator(&mut rest, ')')?;
        }
        if rest.is_empty() { Ok(entries) } else { Err(Stop::NotPlain) }
    }

    /// One value, or several that `+` joins.
    fn sum(&mut self, rest: &mut &[Token], depth: usize) -> Result<Node, Stop> {
        let mut sum = self.value(rest, depth)?;
        while take(rest, '+').is_some() {
            let next = self.value(rest, depth)?;
            sum.span.end = next.span.end;
            sum.style = Style::Block;
            match (&mut sum.data, next.data) {
                (Data::List(items), Data::List(more)) => items.extend(more),
                (Data::Scalar(text), Data::Scalar(more)) => text.push_str(&more),
                _ => return Err(Stop::NotPlain),
            }
        }
        Ok(sum)
    }

    fn value(&mut self, rest: &mut &[Token], depth: usize) -> Result<Node, Stop> {
        let (token, after) = rest.split_first().ok_or(Stop::NotPlain)?;
        *rest = after;
        let span = token.span;
        match &token.kind {
            _ if depth > MAX_DEPTH => Err(Stop::Error(SyntaxError::too_deep(span))),
            TokenKind::Text(text) => Ok(Node { span, style: Style::Quoted, data: Data::Scalar(text.clone()) }),
            TokenKind::Name
                if after.first().is_some_and(|next| !matches!(next.kind, TokenKind::Mark(',' | ')' | ']' | '+'))) =>
            {
                Err(Stop::NotPlain)
            }
            TokenKind::Name => self.variable(span, depth),
            TokenKind::Mark('[') => {
                let mut items = Vec::new();
                loop {
                    if let Some(close) = take(rest, ']') {
                        let span = Span::new(span.start, close.end);
                        return Ok(Node { span, style: Style::Flow, data: Data::List(items) });
                    }
                    items.push(self.sum(rest, depth + 1)?);
                    separator(rest, ']')?;
                }
            }
            _ => Err(Stop::NotPlain),
        }
    }

    /// A copy of the value, every part of which has the span of the name.
    fn variable(&mut self, span: Span, depth: usize) -> Result<Node, Stop> {
        let name = span.of(self.text);
        match self.variables.get(name) {
            Some(value) => copy(value, span, depth, &mut self.copied),
            None if !self.is_plain || matches!(name, "None" | "True" | "False") => Err(Stop::NotPlain),
            None => {
                let quoted = crate::text::Edit::replace(span, format!("\"{name}\""));
                Err(Stop::Error(SyntaxError::new(span, "no variable has this name").mended("Quote it", quoted)))
            }
        }
    }
}

fn copy(node: &Node, span: Span, depth: usize, copied: &mut usize) -> Result<Node, Stop> {
    *copied += 1 + node.scalar().map_or(0, |text| text.len() / 16);
    if *copied > MAX_COPIED_NODES || depth > MAX_DEPTH {
        return Err(Stop::Error(SyntaxError::limit(span, "its variables stand for too much text")));
    }
    let data = match node.list() {
        Some(items) => {
            Data::List(items.iter().map(|item| copy(item, span, depth + 1, copied)).collect::<Result<_, _>>()?)
        }
        None => node.data.clone(),
    };
    Ok(Node { span, style: Style::Block, data })
}

fn take(rest: &mut &[Token], mark: char) -> Option<Span> {
    let (token, after) = rest.split_first().filter(|(token, _)| token.kind == TokenKind::Mark(mark))?;
    *rest = after;
    Some(token.span)
}

/// Takes the comma after an item, unless `close` follows.
fn separator(rest: &mut &[Token], close: char) -> Result<(), Stop> {
    let is_last = rest.first().is_some_and(|token| token.kind == TokenKind::Mark(close));
    if is_last || take(rest, ',').is_some() { Ok(()) } else { Err(Stop::NotPlain) }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str) -> Parsed {
        parse(text, |function| if function == "rule" { &["pattern", "decision"] } else { &[] })
    }

    fn fault(text: &str) -> &str {
        read(text).errors[0].span.of(text)
    }

    #[test]
    fn variables_and_unnamed_arguments_are_resolved() {
        let document =
            read("\u{feff}GIT = ['git']  # why\r\nrule(\r\n  GIT + [\"a\\\"é\"],\r\n  decision = r'\\n',\r\n)");
        let call = &document.root.get("rule").unwrap().items()[0];
        let words: Vec<_> = call.get("pattern").unwrap().items().iter().filter_map(Node::string).collect();
        assert_eq!(words, ["git", "a\"é"]);
        assert_eq!(call.get("decision").unwrap().string(), Some("\\n"));
        assert!(document.errors.is_empty());
    }

    #[test]
    fn other_statements_are_listed_and_not_judged() {
        let document = read("def no(x):\n    rule(pattern = [x])\nno('a')\n[rule([y]) for y in ['b']]\nrule(['c'])\n");
        assert_eq!(document.root.get(OTHER).unwrap().items().len(), 4);
        assert_eq!(document.root.get("rule").unwrap().items().len(), 1);
        assert!(document.errors.is_empty());
    }

    #[test]
    fn what_no_starlark_allows_is_a_fault() {
        assert_eq!(fault("rule(pattern = ['a'] decision = 'b')"), "decision");
        assert_eq!(fault("rule(pattern = ['a'], decision = allow)"), "allow");
        assert_eq!(fault("rule(pattern = ['a)\n"), "'a)");
        assert_eq!(fault("rule(pattern = ['a']\n"), "(");
        assert_eq!(fault("// note\n"), "/");
    }

    #[test]
    fn size_and_depth_are_limited() {
        assert!(read(&format!("a = ['x']\n{}", "a = [a, a]\n".repeat(40))).errors[0].is_limit);
        assert!(read(&format!("a = {}{}", "[".repeat(9_000), "]".repeat(9_000))).errors[0].is_limit);
    }
}
