//! A positioned view of a Markdown body: its blocks, what introduces each, its code spans and its links.

mod build;
mod code;
mod prepare;
mod sentence;

use crate::text::Span;

pub struct Document<'a> {
    pub text: &'a str,
    /// The blocks that hold text, in order. They never overlap.
    pub blocks: Vec<Block>,
    /// The content of each code span, without its backticks, in order.
    pub code_spans: Vec<Span>,
    /// In order.
    pub links: Vec<Link>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// A paragraph, or the text of a list item.
    Prose,
    Heading(u8),
    /// A line that holds only an opening tag, such as `<example>`. It heads what follows, up to its closing tag.
    Tag,
    Cell,
    Code {
        closed: bool,
    },
    /// Not shown when rendered, yet read by a model: an HTML comment, say.
    Hidden,
}

#[derive(Clone, Copy, Debug)]
pub struct Block {
    /// The content, without markers and fences.
    pub span: Span,
    pub kind: Kind,
    pub in_quote: bool,
    /// Whether the author meant it to be inside a fence, which a nested fence of the same length closed early.
    pub in_sample: bool,
    /// How many lists hold it.
    pub depth: u32,
    /// The block that leads into this one's list or fence. For a cell, its column's header.
    intro: Option<u32>,
    /// The nearest heading or tag that this block lies under.
    section: Option<u32>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Link {
    /// The whole link or image.
    pub span: Span,
    /// Where the destination is written: for a reference-style link, in its definition.
    pub destination: Span,
}

impl Block {
    pub fn is_code(&self) -> bool {
        matches!(self.kind, Kind::Code { .. })
    }
}

impl<'a> Document<'a> {
    pub fn parse(text: &'a str) -> Self {
        build::build(text)
    }

    /// The block that holds `offset`. What lies between two blocks, such as a link definition, counts as hidden.
    pub fn block_at(&self, offset: usize) -> Block {
        let (earlier, later) = self.blocks.split_at(self.blocks.partition_point(|block| block.span.end <= offset));
        later.first().copied().filter(|block| block.span.start <= offset).unwrap_or_else(|| {
            let start = earlier.last().map_or(0, |block| block.span.end);
            let span = Span::new(start, later.first().map_or(self.text.len(), |block| block.span.start));
            Block { span, kind: Kind::Hidden, in_quote: false, in_sample: false, depth: 0, intro: None, section: None }
        })
    }

    /// The blocks that end after `offset`.
    pub fn blocks_from(&self, offset: usize) -> &[Block] {
        &self.blocks[self.blocks.partition_point(|block| block.span.end <= offset)..]
    }

    pub fn code_span_at(&self, offset: usize) -> Option<Span> {
        let next = self.code_spans.get(self.code_spans.partition_point(|span| span.end <= offset));
        next.copied().filter(|span| span.start <= offset)
    }

    pub fn link_at(&self, offset: usize) -> Option<&Link> {
        let started = &self.links[..self.links.partition_point(|link| link.span.start <= offset)];
        // An image may lie inside a link.
        started.iter().rev().take(2).find(|link| offset < link.span.end)
    }

    /// The blocks that lead into `block`, nearest first.
    pub fn intros(&self, block: &Block) -> impl Iterator<Item = &Block> {
        self.chain(block, |block| block.intro)
    }

    /// The headings and tags that `block` lies under, nearest first.
    pub fn sections(&self, block: &Block) -> impl Iterator<Item = &Block> {
        self.chain(block, |block| block.section)
    }

    fn chain(&self, block: &Block, next: fn(&Block) -> Option<u32>) -> impl Iterator<Item = &Block> {
        /// Nothing further away governs a block, and the limit keeps deep nesting linear.
        const LINKS: usize = 6;
        let follow = move |block: &Block| next(block).map(|index| &self.blocks[index as usize]);
        std::iter::successors(follow(block), move |block| follow(block)).take(LINKS)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn blocks(text: &str) -> Vec<(Kind, &str)> {
        Document::parse(text).blocks.iter().map(|block| (block.kind, block.span.of(text).trim_end())).collect()
    }

    fn context<'a>(text: &'a str, needle: &str) -> (Vec<&'a str>, Vec<&'a str>) {
        let document = Document::parse(text);
        let block = &document.block_at(text.find(needle).unwrap());
        let source = |block: &Block| block.span.of(text);
        (document.intros(block).map(source).collect(), document.sections(block).map(source).collect())
    }

    #[test]
    fn blocks_are_the_same_with_any_line_ending_or_a_bom() {
        let text = "# Título\n\n- *one* `x`\n\n```sh\nls\n```\n<!-- c -->\n\n~~~\nopen";
        let expected = [
            (Kind::Heading(1), "Título"),
            (Kind::Prose, "*one* `x`"),
            (Kind::Code { closed: true }, "ls"),
            (Kind::Hidden, "<!-- c -->"),
            (Kind::Code { closed: false }, "open"),
        ];
        for variant in [text.into(), text.replace('\n', "\r\n"), text.replace('\n', "\r"), format!("\u{feff}{text}")] {
            assert_eq!(blocks(&variant), expected);
        }
    }

    #[test]
    fn a_block_knows_what_leads_into_it() {
        let text = "# A\n## B\n## C\nLabel:\n- outer\n  - inner\n\n```\ncode\n```\n\n| H | I |\n|-|-|\n| x | cell |";
        assert_eq!(context(text, "inner"), (vec!["outer", "Label:"], vec!["C", "A"]));
        assert_eq!(context(text, "code").0, [""; 0]);
        assert_eq!(context(text, "cell").0, ["I"]);
    }

    #[test]
    fn tags_do_not_hide_the_markdown_inside_them() {
        let text = "<example>\n```\na\n\nb\n```\n</example>\nafter";
        let expected = [(Kind::Tag, "<example>"), (Kind::Code { closed: true }, "a\n\nb"), (Kind::Prose, "after")];
        assert_eq!(blocks(text), expected);
        assert_eq!(context(text, "b\n").1, ["<example>"]);
        assert_eq!(context(text, "after").1, [""; 0]);
    }

    #[test]
    fn a_sample_lasts_to_the_fence_that_was_meant_to_close_it() {
        let text = "```md\n```sh\nls\n```\n```\nx\n```\ninside\n```\ntext\n```sh\nls\n```\nafter";
        let in_sample = |needle| Document::parse(text).block_at(text.find(needle).unwrap()).in_sample;
        assert!(in_sample("inside") && !in_sample("after"));
    }

    #[test]
    fn a_huge_text_is_not_cut_inside_a_fence() {
        let text = format!("{}\n```\n{}\n```\n[a](b.md)", "x".repeat((1 << 20) - 10), "y\n".repeat(20));
        let document = Document::parse(&text);
        let kinds: Vec<Kind> = document.blocks.iter().map(|block| block.kind).collect();
        assert_eq!(kinds, [Kind::Prose, Kind::Code { closed: true }, Kind::Prose]);
        assert_eq!(document.links[0].destination.of(&text), "b.md");
    }

    #[test]
    fn links_point_at_their_destination() {
        let text =
            "[a.md](a.md \"t\") ![i](<b c.png>) [r][d] `[no](x.md)` \\[no](y.md) [![j](e.png)](f.md)\n\n[d]: d.md";
        let links = Document::parse(text).links;
        let destinations: Vec<&str> = links.iter().map(|link| link.destination.of(text)).collect();
        assert_eq!(destinations, ["a.md", "b c.png", "d.md", "f.md", "e.png"]);
        assert_eq!(links[0].destination.start, 7);
    }
}
