//! Turns the parser's events into a `Document`.

use super::{Block, Document, Kind, Link, prepare::prepare};
use crate::text::{Span, lines, prefix};
use pulldown_cmark::{CodeBlockKind, Event, LinkType, Options, Parser, Tag, TagEnd};
use rustc_hash::FxHashMap;

/// Tags nest below every heading.
const TAG_LEVEL: u8 = 7;

/// The parser needs about 60 bytes for each mark of what it is given, so a longer text is given in pieces.
const PIECE_BYTES: usize = 1 << 20;

pub fn build(text: &str) -> Document<'_> {
    let prepared = prepare(text.trim_start_matches('\u{feff}'));
    let mut builder = Builder::new(text);
    let mut rest = &*prepared;
    while !rest.is_empty() {
        let piece = first_piece(rest);
        builder.read(piece, text.len() - rest.len());
        rest = &rest[piece.len()..];
    }
    builder.document
}

/// It ends outside a fence and at a line's end, where it can.
fn first_piece(text: &str) -> &str {
    let piece = prefix(text, PIECE_BYTES);
    if piece.len() == text.len() {
        return piece;
    }
    let fences: Vec<usize> = memchr::memmem::find_iter(piece.as_bytes(), "\n```").collect();
    let end = match fences.last() {
        Some(&opening) if fences.len() % 2 == 1 => Some(opening),
        _ => piece.rfind('\n'),
    };
    end.map_or(piece, |end| &piece[..=end])
}

/// Finds `url` after the label that ends at `label_end` in `span`. A destination written with escapes is not found.
fn destination(text: &str, span: Span, label_end: Option<usize>, url: &str) -> Option<Span> {
    let rest = text[span.start + label_end? + 2..span.end].trim_start().trim_start_matches('<');
    if rest.starts_with(url) { Some(Span::at(span.end - rest.len(), url.len())) } else { None }
}

/// How many of the last fences inside a code block name a language, and so are opening ones.
fn fences_left_open(code: &str) -> usize {
    if memchr::memchr(b'`', code.as_bytes()).is_none() {
        return 0;
    }
    let fences = lines(code).filter_map(|(_, line)| line.trim_start().strip_prefix("```"));
    fences.fold(0, |open, language| if language.starts_with(char::is_alphabetic) { open + 1 } else { 0 })
}

struct Builder<'a> {
    document: Document<'a>,
    /// What the next text belongs to, and its extent so far.
    kind: Kind,
    content: Option<Span>,
    quotes: usize,
    in_sample: bool,
    /// Whether the fence that opened this code block could be meant to close the sample.
    may_end_sample: bool,
    /// The intro of each open list.
    lists: Vec<Option<u32>>,
    /// The level and block of each open heading and tag.
    sections: Vec<(u8, u32)>,
    /// The last block, if it can lead into what comes next.
    previous: Option<u32>,
    table: Table,
}

#[derive(Default)]
struct Table {
    intro: Option<u32>,
    headers: Vec<Option<u32>>,
    column: usize,
}

impl<'a> Builder<'a> {
    fn new(text: &'a str) -> Self {
        let blocks = Vec::with_capacity(text.len() / 64);
        Self {
            document: Document { text, blocks, code_spans: Vec::new(), links: Vec::new() },
            kind: Kind::Prose,
            content: None,
            quotes: 0,
            in_sample: false,
            may_end_sample: false,
            lists: Vec::new(),
            sections: Vec::new(),
            previous: None,
            table: Table::default(),
        }
    }

    /// Reads the piece of the text that starts at `offset`.
    fn read(&mut self, piece: &str, offset: usize) {
        let text = self.document.text;
        let mut events = Parser::new_ext(piece, Options::ENABLE_TABLES).into_offset_iter();
        let mut definitions: FxHashMap<Span, Option<Span>> = FxHashMap::default();
        while let Some((event, range)) = events.next() {
            let span = Span::from(range).shifted(offset);
            if let Event::Start(
                Tag::Link { link_type, dest_url, id, .. } | Tag::Image { link_type, dest_url, id, .. },
            ) = &event
            {
                let destination = match link_type {
                    LinkType::Inline => destination(text, span, span.of(text).rfind("]("), dest_url),
                    _ => events.reference_definitions().get(id).and_then(|definition| {
                        let span = Span::from(definition.span.clone()).shifted(offset);
                        let find = || destination(text, span, span.of(text).find("]:"), dest_url);
                        *definitions.entry(span).or_insert_with(find)
                    }),
                };
                self.document.links.extend(destination.map(|destination| Link { span, destination }));
            }
            self.take(&event, span);
        }
    }

    fn take(&mut self, event: &Event, span: Span) {
        match event {
            Event::Start(Tag::Emphasis | Tag::Strong | Tag::Link { .. } | Tag::Image { .. }) => self.extend(span),
            Event::End(TagEnd::Emphasis | TagEnd::Strong | TagEnd::Link | TagEnd::Image) => {}
            Event::Start(tag) => self.open(tag),
            Event::End(tag) => self.close(*tag, span),
            Event::Rule => self.take_break(span.trimmed(self.document.text)),
            Event::Code(_) => {
                let fence = span.of(self.document.text).bytes().take_while(|&byte| byte == b'`').count();
                self.document.code_spans.push(Span::new(span.start + fence, span.end - fence));
                self.extend(span);
            }
            _ => self.extend(span),
        }
    }

    fn extend(&mut self, span: Span) {
        let content = self.content.get_or_insert(span);
        content.end = content.end.max(span.end);
    }

    fn open(&mut self, tag: &Tag) {
        self.finish_block();
        match tag {
            Tag::Heading { level, .. } => self.kind = Kind::Heading(*level as u8),
            Tag::CodeBlock(kind) => {
                self.may_end_sample =
                    self.in_sample && matches!(kind, CodeBlockKind::Fenced(language) if language.is_empty());
                self.kind = Kind::Code { closed: *kind == CodeBlockKind::Indented };
            }
            Tag::HtmlBlock => self.kind = Kind::Hidden,
            Tag::TableCell => self.kind = Kind::Cell,
            Tag::BlockQuote(_) => self.quotes += 1,
            Tag::List(_) => self.lists.push(self.previous),
            Tag::Item => self.previous = self.lists.last().copied().flatten(),
            Tag::Table(_) => self.table = Table { intro: self.previous, ..Table::default() },
            Tag::TableRow => self.table.column = 0,
            _ => {}
        }
    }

    fn close(&mut self, tag: TagEnd, span: Span) {
        if let (Kind::Code { closed }, Some(content)) = (&mut self.kind, self.content) {
            *closed |= self.document.text.get(content.end..span.end).is_some_and(|rest| rest.contains(['`', '~']));
            let open = fences_left_open(content.of(self.document.text));
            if open > 0 {
                // If the block began where a sample ended, its first fence was meant as an outer one.
                self.in_sample = open > usize::from(self.may_end_sample);
            }
        }
        let block = self.finish_block();
        match tag {
            TagEnd::BlockQuote(_) => self.quotes -= 1,
            TagEnd::List(_) => {
                self.lists.pop();
                self.previous = None;
            }
            TagEnd::TableCell => {
                if self.table.column == self.table.headers.len() {
                    self.table.headers.push(block);
                }
                self.table.column += 1;
            }
            _ => {}
        }
    }

    /// A thematic break, or a tag that was made to look like one.
    fn take_break(&mut self, span: Span) {
        self.finish_block();
        self.previous = None;
        let source = span.of(self.document.text);
        if source.starts_with("</") {
            self.sections.pop_if(|(level, _)| *level == TAG_LEVEL);
        } else if source.starts_with('<') {
            (self.kind, self.content) = (Kind::Tag, Some(span));
            self.finish_block();
        }
    }

    fn finish_block(&mut self) -> Option<u32> {
        let kind = std::mem::replace(&mut self.kind, Kind::Prose);
        let span = self.content.take()?;
        let index = u32::try_from(self.document.blocks.len()).ok()?;
        let level = match kind {
            Kind::Heading(level) => {
                self.sections.truncate(self.sections.partition_point(|&(open, _)| open < level));
                Some(level)
            }
            Kind::Tag if !span.of(self.document.text).ends_with("/>") => Some(TAG_LEVEL),
            _ => None,
        };
        let intro = match kind {
            Kind::Code { .. } => self.previous,
            Kind::Cell => self.table.headers.get(self.table.column).copied().flatten().or(self.table.intro),
            _ => self.lists.last().copied().flatten(),
        };
        let section = self.sections.last().map(|&(_, block)| block);
        let depth = self.lists.len() as u32;
        self.document.blocks.push(Block {
            span,
            kind,
            in_quote: self.quotes > 0,
            in_sample: self.in_sample,
            depth,
            intro,
            section,
        });
        self.sections.extend(level.map(|level| (level, index)));
        self.previous = if kind == Kind::Prose { Some(index) } else { None };
        Some(index)
    }
}
