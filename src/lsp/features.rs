//! The editor features of `ide`, in the protocol's terms.

use super::convert::{Positions, markdown};
use super::publish::diagnostic;
use super::session::{Open, Session};
use super::uri;
use crate::ide::actions::{self, Action, ActionKind, Change};
use crate::ide::completion::{self, CompletionKind};
use crate::ide::names::{Symbol, declaration};
use crate::ide::symbols::{self, Outline, OutlineKind};
use crate::ide::{hints, hover, navigation, starter};
use crate::profile::Kind;
use std::collections::HashMap;
use tower_lsp::lsp_types::*;

pub const EXPLAIN_COMMAND: &str = "agentmd.explain";
pub const FIX_ALL: CodeActionKind = CodeActionKind::new("source.fixAll.agentmd");

impl Open<'_> {
    fn text(&self) -> &Positions {
        &self.buffer.document.text
    }

    fn client_can(&self, operation: ResourceOperationKind) -> bool {
        let edit = self.session.capabilities.workspace.as_ref().and_then(|workspace| workspace.workspace_edit.as_ref());
        edit.and_then(|edit| edit.resource_operations.as_ref())
            .is_some_and(|operations| operations.contains(&operation))
    }

    pub fn hover(&self, at: Position) -> Option<Hover> {
        let (span, text) = hover::hover(self.view, self.text().offset(at))?;
        Some(Hover { contents: HoverContents::Markup(markdown(text)), range: Some(self.text().range(span)) })
    }

    pub fn completion(&self, at: Position) -> CompletionResponse {
        let item = self
            .session
            .capabilities
            .text_document
            .as_ref()
            .and_then(|text| text.completion.as_ref()?.completion_item.as_ref());
        let has_snippets = item.and_then(|item| item.snippet_support) == Some(true);
        let edit = |span, text| Some(CompletionTextEdit::Edit(TextEdit::new(self.text().range(span), text)));
        if let Some(text) = starter::starter(self.view.file, has_snippets) {
            let line = crate::text::line_around(&self.view.file.text, self.text().offset(at));
            return CompletionResponse::Array(vec![CompletionItem {
                label: format!("{} starter", self.view.file.profile().id),
                kind: Some(CompletionItemKind::SNIPPET),
                filter_text: Some("---".into()),
                insert_text_format: Some(if has_snippets {
                    InsertTextFormat::SNIPPET
                } else {
                    InsertTextFormat::PLAIN_TEXT
                }),
                text_edit: edit(line, text),
                ..CompletionItem::default()
            }]);
        }
        let completions = completion::completions(self.view, self.text().offset(at)).into_iter().enumerate();
        let items = completions.map(|(index, completion)| CompletionItem {
            label: completion.label,
            kind: Some(match completion.kind {
                CompletionKind::Key => CompletionItemKind::PROPERTY,
                CompletionKind::Value => CompletionItemKind::ENUM_MEMBER,
                CompletionKind::Tool => CompletionItemKind::FUNCTION,
                CompletionKind::Name => CompletionItemKind::REFERENCE,
            }),
            detail: Some(completion.detail).filter(|detail| !detail.is_empty()),
            documentation: (!completion.doc.is_empty())
                .then(|| Documentation::MarkupContent(markdown(completion.doc.into()))),
            sort_text: Some(format!("{index:04}")),
            text_edit: edit(completion.replaces, completion.text),
            ..CompletionItem::default()
        });
        let items: Vec<_> = items.collect();
        CompletionResponse::List(CompletionList { is_incomplete: items.len() >= completion::MAX_NAMES, items })
    }

    pub fn inlay_hints(&self, range: Range) -> Vec<InlayHint> {
        let wanted = self.text().span(range);
        let hints = hints::hints(self.view.file).into_iter().filter(|hint| wanted.touches(hint.offset));
        hints
            .map(|hint| InlayHint {
                position: self.text().position(hint.offset),
                label: InlayHintLabel::String(hint.label),
                tooltip: Some(InlayHintTooltip::MarkupContent(markdown(hint.tooltip))),
                padding_left: Some(true),
                padding_right: Some(true),
                kind: None,
                text_edits: None,
                data: None,
            })
            .collect()
    }

    pub fn code_lens(&self, uri: &Url) -> Vec<CodeLens> {
        let lens = hints::lens(self.view.file).map(|(span, title)| {
            let command = Command::new(title, EXPLAIN_COMMAND.into(), Some(vec![uri.as_str().into()]));
            CodeLens { range: self.text().range(span), command: Some(command), data: None }
        });
        Vec::from_iter(lens)
    }

    pub fn code_actions(&self, params: &CodeActionParams) -> CodeActionResponse {
        let is_wanted = |kind: &CodeActionKind| {
            let covers = |only: &CodeActionKind| {
                kind.as_str().strip_prefix(only.as_str()).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
            };
            params.context.only.as_ref().is_none_or(|only| only.iter().any(covers))
        };
        let actions = actions::actions(self.view, &self.buffer.findings, self.text().span(params.range)).into_iter();
        let actions = actions.filter_map(|action| self.code_action(&params.text_document.uri, action));
        actions
            .filter(|action| action.kind.as_ref().is_some_and(is_wanted))
            .map(CodeActionOrCommand::CodeAction)
            .collect()
    }

    fn code_action(&self, own: &Url, Action { title, kind, change }: Action) -> Option<CodeAction> {
        let edit = match change {
            Change::Here(edits) => WorkspaceEdit::new(HashMap::from([(
                own.clone(),
                edits.iter().map(|edit| self.text().edit(edit)).collect(),
            )])),
            Change::Config(edit, text) => {
                let config = uri::below(&self.root.uri, crate::analysis::policy::CONFIG_FILE);
                WorkspaceEdit::new(HashMap::from([(config, vec![Positions::of(&text).edit(&edit)])]))
            }
            // Creating fails if the file has appeared meanwhile, so nothing is overwritten.
            Change::Create(path, text)
                if self.client_can(ResourceOperationKind::Create) && !self.root.disk.root.join(&path).exists() =>
            {
                let uri = uri::below(&self.root.uri, &path);
                let create = ResourceOp::Create(CreateFile { uri: uri.clone(), options: None, annotation_id: None });
                operations(vec![
                    DocumentChangeOperation::Op(create),
                    document_edit(uri, vec![TextEdit::new(Range::default(), text)]),
                ])
            }
            Change::Create(..) => return None,
        };
        let (kind, diagnostics, is_preferred) = match kind {
            ActionKind::QuickFix { finding, is_preferred } => {
                let diagnostic = diagnostic(self.session, own, self.buffer, &self.buffer.findings[finding]);
                (CodeActionKind::QUICKFIX, Some(vec![diagnostic]), Some(is_preferred))
            }
            ActionKind::FixAll => (FIX_ALL, None, None),
            ActionKind::Rewrite => (CodeActionKind::REFACTOR_REWRITE, None, None),
        };
        Some(CodeAction {
            title,
            kind: Some(kind),
            diagnostics,
            edit: Some(edit),
            is_preferred,
            ..CodeAction::default()
        })
    }

    pub fn document_symbols(&self) -> DocumentSymbolResponse {
        DocumentSymbolResponse::Nested(
            symbols::outline(self.view.file).into_iter().map(|outline| self.symbol(outline)).collect(),
        )
    }

    #[expect(deprecated, reason = "the struct cannot be built without its `deprecated` field")]
    fn symbol(&self, outline: Outline) -> DocumentSymbol {
        DocumentSymbol {
            name: outline.name,
            detail: Some(outline.detail),
            kind: match outline.kind {
                OutlineKind::Definition(kind) => symbol_kind(kind),
                OutlineKind::Key => SymbolKind::PROPERTY,
                OutlineKind::Heading => SymbolKind::STRING,
            },
            range: self.text().range(outline.span),
            selection_range: self.text().range(outline.name_span),
            children: Some(outline.children.into_iter().map(|child| self.symbol(child)).collect()),
            tags: None,
            deprecated: None,
        }
    }

    fn target(&self, link: &navigation::Link) -> Location {
        match self.view.tree.get(&link.target) {
            Some(file) => self.session.location(self.root, file, link.target_span.unwrap_or_default()),
            None => Location::new(uri::below(&self.root.uri, &link.target), Range::default()),
        }
    }

    pub fn definition(&self, at: Position) -> Option<GotoDefinitionResponse> {
        let offset = self.text().offset(at);
        navigation::links(self.view).iter().find(|link| link.span.touches(offset)).map(|link| self.target(link).into())
    }

    pub fn document_links(&self) -> Vec<DocumentLink> {
        let link = |link: navigation::Link| {
            let target = Some(uri::below(&self.root.uri, &link.target));
            DocumentLink { range: self.text().range(link.span), target, tooltip: None, data: None }
        };
        navigation::links(self.view).into_iter().map(link).collect()
    }

    pub fn references(&self, at: Position, includes_declaration: bool) -> Option<Vec<Location>> {
        let symbol = Symbol::at(self.view, self.text().offset(at))?;
        let declared =
            includes_declaration.then(|| (symbol.definition, declaration(symbol.definition).unwrap_or_default()));
        Some(
            declared
                .into_iter()
                .chain(symbol.references(self.view.tree))
                .map(|(file, span)| self.session.location(self.root, file, span))
                .collect(),
        )
    }

    pub fn prepare_rename(&self, at: Position) -> Option<PrepareRenameResponse> {
        Symbol::at(self.view, self.text().offset(at))
            .map(|symbol| PrepareRenameResponse::Range(self.text().range(symbol.span)))
    }

    pub fn rename(&self, at: Position, new: &str) -> Option<Result<WorkspaceEdit, String>> {
        let symbol = Symbol::at(self.view, self.text().offset(at))?;
        if !self.root.is_indexed {
            return Some(Err(
                "The workspace is still being indexed, so some uses would be missed. Try again in a moment".into(),
            ));
        }
        Some(symbol.rename(self.view.tree, new).map(|rename| {
            let mut changes: HashMap<Url, Vec<TextEdit>> = HashMap::new();
            for (file, edit) in &rename.edits {
                let (uri, positions) = self.session.locate(self.root, file);
                changes.entry(uri).or_default().push(positions.edit(edit));
            }
            let Some((from, to)) = rename.moves.filter(|_| self.client_can(ResourceOperationKind::Rename)) else {
                return WorkspaceEdit::new(changes);
            };
            let (old_uri, new_uri) = (uri::below(&self.root.uri, &from), uri::below(&self.root.uri, &to));
            let moved = DocumentChangeOperation::Op(ResourceOp::Rename(RenameFile {
                old_uri,
                new_uri,
                options: None,
                annotation_id: None,
            }));
            operations(changes.into_iter().map(|(uri, edits)| document_edit(uri, edits)).chain([moved]).collect())
        }))
    }
}

#[expect(deprecated, reason = "the struct cannot be built without its `deprecated` field")]
pub fn workspace_symbols(session: &Session, query: &str) -> Vec<SymbolInformation> {
    let found = session
        .roots
        .iter()
        .flat_map(|root| symbols::search(&root.project.tree, query).map(move |found| (root, found)));
    found
        .map(|(root, (name, file))| SymbolInformation {
            name: crate::rules::prose::redact(name).into_owned(),
            kind: symbol_kind(file.kind()),
            location: session.location(root, file, file.name_span()),
            container_name: Some(file.profile().id.into()),
            tags: None,
            deprecated: None,
        })
        .collect()
}

fn symbol_kind(kind: Kind) -> SymbolKind {
    match kind {
        Kind::Agent => SymbolKind::CLASS,
        Kind::Skill | Kind::Command => SymbolKind::FUNCTION,
        Kind::Rule | Kind::Instructions | Kind::Settings => SymbolKind::FILE,
    }
}

fn document_edit(uri: Url, edits: Vec<TextEdit>) -> DocumentChangeOperation {
    let text_document = OptionalVersionedTextDocumentIdentifier { uri, version: None };
    DocumentChangeOperation::Edit(TextDocumentEdit {
        text_document,
        edits: edits.into_iter().map(OneOf::Left).collect(),
    })
}

fn operations(operations: Vec<DocumentChangeOperation>) -> WorkspaceEdit {
    WorkspaceEdit { document_changes: Some(DocumentChanges::Operations(operations)), ..WorkspaceEdit::default() }
}
