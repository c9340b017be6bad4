//! Hover, completion, hints and lenses.

use super::open::{Open, locate};
use crate::ide::completion::{self, Completion, CompletionKind};
use crate::ide::{self, config, hints, hover, lenses, starter};
use crate::lsp::commands::{self, Show};
use crate::text::{code, line_around};
use tower_lsp::lsp_types::*;

fn markdown(value: String) -> MarkupContent {
    MarkupContent { kind: MarkupKind::Markdown, value }
}

impl Open<'_> {
    pub fn hover(&self, at: Position) -> Option<Hover> {
        let offset = self.positions.offset(at);
        let ide::hover::Hover { span, mut text, places } = if self.is_config() {
            let (span, text) = config::hover(&self.view.file.text, offset)?;
            ide::hover::Hover::new(span, &text)
        } else {
            hover::hover(self.view, offset)?
        };
        // What is decided elsewhere follows the first paragraph, where it is seen without scrolling.
        let mut links = String::new();
        for (words, place) in places {
            let Location { uri, range } = locate(self.root, &place.path, place.span);
            let line = range.start.line + 1;
            links += &format!("\n\n{words} [{}](<{uri}#L{line}>)", code(&format!("{}:{line}", place.path)));
        }
        text.insert_str(text.find("\n\n").unwrap_or(text.len()), &links);
        Some(Hover { contents: HoverContents::Markup(markdown(text)), range: Some(self.positions.range(span)) })
    }

    pub fn completion(&self, at: Position) -> CompletionResponse {
        let offset = self.positions.offset(at);
        let offered = if self.is_config() {
            config::completions(&self.view.file.text, offset)
        } else if let Some(starter) = self.starter(offset) {
            return CompletionResponse::Array(vec![starter]);
        } else {
            completion::completions(self.view, offset)
        };
        let items: Vec<_> = offered.into_iter().enumerate().map(|(rank, it)| self.completion_item(rank, it)).collect();
        CompletionResponse::List(CompletionList { is_incomplete: items.len() >= completion::MAX_NAMES, items })
    }

    fn starter(&self, offset: usize) -> Option<CompletionItem> {
        let (file, has_snippets) = (self.view.file, self.support.has_snippets);
        let (syntax, format) = if has_snippets {
            (starter::Syntax::Snippet, InsertTextFormat::SNIPPET)
        } else {
            (starter::Syntax::Plain, InsertTextFormat::PLAIN_TEXT)
        };
        let text = starter::starter(file, syntax)?;
        Some(CompletionItem {
            label: format!("{} starter", file.profile().id),
            kind: Some(CompletionItemKind::SNIPPET),
            filter_text: Some("---".into()),
            insert_text_format: Some(format),
            text_edit: Some(TextEdit::new(self.positions.range(line_around(&file.text, offset)), text).into()),
            ..CompletionItem::default()
        })
    }

    fn completion_item(&self, rank: usize, completion: Completion) -> CompletionItem {
        let Completion { label, kind, detail, doc, replaces, text, goes_on } = completion;
        let mut item = CompletionItem {
            label,
            kind: Some(match kind {
                CompletionKind::Key => CompletionItemKind::PROPERTY,
                CompletionKind::Value => CompletionItemKind::ENUM_MEMBER,
                CompletionKind::Tool => CompletionItemKind::FUNCTION,
                CompletionKind::Name => CompletionItemKind::REFERENCE,
                CompletionKind::File => CompletionItemKind::FILE,
                CompletionKind::Folder => CompletionItemKind::FOLDER,
            }),
            sort_text: Some(format!("{rank:04}")),
            text_edit: Some(TextEdit::new(self.positions.range(replaces), text).into()),
            ..CompletionItem::default()
        };
        if !detail.is_empty() {
            item.detail = Some(detail);
        }
        if !doc.is_empty() {
            item.documentation = Some(Documentation::MarkupContent(markdown(doc)));
        }
        if goes_on {
            item.command = Some(Command::new("Suggest".into(), commands::SUGGEST.into(), None));
        }
        item
    }

    pub fn inlay_hints(&self, range: Range) -> Vec<InlayHint> {
        let wanted = self.positions.span(range);
        let convert = |hint: hints::Hint| InlayHint {
            position: self.positions.position(hint.offset),
            label: InlayHintLabel::String(hint.label),
            tooltip: Some(InlayHintTooltip::MarkupContent(markdown(hint.tooltip))),
            padding_left: Some(true),
            padding_right: Some(true),
            kind: None,
            text_edits: None,
            data: None,
        };
        hints::hints(self.view).into_iter().filter(|hint| wanted.touches(hint.offset)).map(convert).collect()
    }

    pub fn code_lenses(&self) -> Vec<CodeLens> {
        let convert = |lenses::Lens { span, title, target }| {
            let command = match target {
                Some(place) => Show::place(locate(self.root, &place.path, place.span)).command(title),
                None => Command::new(title, commands::EXPLAIN.into(), Some(vec![self.uri.as_str().into()])),
            };
            CodeLens { range: self.positions.range(span), command: Some(command), data: None }
        };
        lenses::lenses(self.view).into_iter().map(convert).collect()
    }

    pub fn explanation(&self) -> String {
        format!("{}. Hover on the first line for more.", lenses::explanation(self.view))
    }
}
