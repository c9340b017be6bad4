//! The scripts of a `package.json`.

use super::manifest::Manifest;
use crate::text::Span;
use jsonc_parser::ast::Value;
use jsonc_parser::common::Ranged;

pub fn read(text: &str) -> Manifest {
    let json = text.trim_start_matches('\u{feff}');
    let mut manifest = Manifest::default();
    let parsed = jsonc_parser::parse_to_ast(json, &Default::default(), &Default::default());
    let Some(Value::Object(package)) = parsed.ok().and_then(|parsed| parsed.value) else {
        manifest.allow_any();
        return manifest;
    };
    manifest.package = package.get_string("name").map(|name| name.value.to_string());
    for script in package.get_object("scripts").into_iter().flat_map(|scripts| &scripts.properties) {
        let name = Span::new(script.name.start(), script.name.end()).unquoted(json);
        manifest.tasks.push(name.shifted(text.len() - json.len()));
    }
    manifest
}
