//! The recipes, aliases and modules of a justfile.

use super::manifest::Manifest;
use crate::text::{Span, lines};

pub fn read(text: &str) -> Manifest {
    let mut manifest = Manifest::default();
    for (start, line) in lines(text) {
        let statement = after_attributes(line.trim_start_matches('\u{feff}')).trim_start_matches('@');
        let name_at = |rest: &str| {
            let len = rest.bytes().take_while(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(byte)).count();
            Span::at(start + line.len() - rest.len(), len)
        };
        let (keyword, rest) = statement.split_once(' ').unwrap_or((statement, ""));
        let rest = rest.trim_start();
        match keyword {
            "import" | "import?" if rest.starts_with(['"', '\'']) => {
                manifest.includes.extend(rest.split(['"', '\'']).nth(1).map(str::to_owned));
            }
            "import" | "import?" if rest.starts_with("x'") || rest.starts_with("x\"") => manifest.allow_any(),
            "set" if rest.starts_with("fallback") => manifest.allow_any(),
            "alias" if rest.contains(":=") => manifest.tasks.push(name_at(rest)),
            "mod" | "mod?" if !rest.split('#').next().unwrap_or(rest).contains(':') => {
                manifest.tasks.push(name_at(rest));
                manifest.patterns.push(format!("{}::*", name_at(rest).of(text)));
            }
            _ if statement.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_') && is_recipe(statement) => {
                manifest.tasks.push(name_at(statement));
            }
            _ => {}
        }
    }
    manifest
}

fn after_attributes(line: &str) -> &str {
    let rest = line.strip_prefix('[').and_then(|rest| rest.split_once("] "));
    rest.map_or(line, |(_, statement)| statement.trim_start())
}

/// Its parameters may go on in the next line.
fn is_recipe(statement: &str) -> bool {
    match statement.split_once(':') {
        Some((_, after)) => !after.starts_with('='),
        None => statement.ends_with('\\'),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn recipes_aliases_and_modules_are_tasks() {
        let text =
            "import 'a.just'\nmod db\nalias t := test\nurl := 'a:b'\n[private]\n@test *args='x': build\n  echo a: b\n";
        let manifest = read(text);
        let names: Vec<&str> = manifest.tasks.iter().map(|span| span.of(text)).collect();
        assert_eq!(names, ["db", "t", "test"]);
        assert_eq!((manifest.includes, manifest.patterns), (vec!["a.just".to_owned()], vec!["db::*".to_owned()]));
    }

    #[test]
    fn comments_attributes_and_expanded_imports_hide_no_task() {
        let text = "mod db # tasks: data\n[private] lint:\nimport x'~/a.just'\n";
        let manifest = read(text);
        assert_eq!(manifest.tasks.iter().map(|span| span.of(text)).collect::<Vec<_>>(), ["db", "lint"]);
        assert_eq!(manifest.patterns, ["db::*", "*"]);
    }
}
