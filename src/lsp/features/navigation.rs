//! Symbols, definitions, links and references.

use super::open::{Open, locate, uri_of};
use crate::ide::names::{Symbol, declaration};
use crate::ide::navigation::{Link, definition, links};
use crate::ide::symbols::{self, Outline, OutlineKind};
use crate::lsp::state::State;
use crate::profile::Kind;
use crate::rules::prose::redact;
use tower_lsp::lsp_types::*;

impl Open<'_> {
    /// A file of data has its outline from the user's own server for that format.
    pub fn document_symbols(&self) -> Option<DocumentSymbolResponse> {
        if self.view.file.is_data() {
            return None;
        }
        let outline = symbols::outline(self.view.file).into_iter();
        Some(DocumentSymbolResponse::Nested(outline.map(|outline| self.symbol(outline)).collect()))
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
            range: self.positions.range(outline.span),
            selection_range: self.positions.range(outline.name_span),
            children: Some(outline.children.into_iter().map(|child| self.symbol(child)).collect()),
            tags: None,
            deprecated: None,
        }
    }

    pub fn definition(&self, at: Position) -> Option<GotoDefinitionResponse> {
        let link = definition(self.view, self.positions.offset(at))?;
        Some(locate(self.root, &link.target, link.target_span.unwrap_or_default()).into())
    }

    pub fn document_links(&self) -> Vec<DocumentLink> {
        let convert = |link: Link| {
            let target = Some(uri_of(self.root, &link.target));
            DocumentLink { range: self.positions.range(link.span), target, tooltip: None, data: None }
        };
        links(self.view).into_iter().map(convert).collect()
    }

    pub fn references(&self, at: Position, context: ReferenceContext) -> Option<Vec<Location>> {
        let symbol = Symbol::at(self.view, self.positions.offset(at))?;
        let mut places = symbol.references(self.view.tree);
        let definition = symbol.definition;
        places.retain(|(file, span)| file.path != definition.file.path || *span != definition.span);
        if context.include_declaration {
            places.insert(0, (definition.file, declaration(definition.file).unwrap_or(definition.span)));
        }
        Some(places.into_iter().map(|(file, span)| locate(self.root, &file.path, span)).collect())
    }
}

#[expect(deprecated, reason = "the struct cannot be built without its `deprecated` field")]
pub fn workspace_symbols(state: &State, query: &str) -> Vec<SymbolInformation> {
    let mut found = Vec::new();
    for root in state.listed_roots() {
        for (name, file) in symbols::search(root.view().tree, query) {
            if state.is_in_inner_folder(root, &file.path) {
                continue;
            }
            found.push(SymbolInformation {
                name: redact(name).into_owned(),
                kind: symbol_kind(file.kind()),
                location: locate(root, &file.path, file.name_span()),
                container_name: Some(file.profile().id.into()),
                tags: None,
                deprecated: None,
            });
        }
    }
    found
}

fn symbol_kind(kind: Kind) -> SymbolKind {
    match kind {
        Kind::Agent => SymbolKind::CLASS,
        Kind::Skill | Kind::Command => SymbolKind::FUNCTION,
        Kind::Rule | Kind::Instructions | Kind::Settings => SymbolKind::FILE,
    }
}
