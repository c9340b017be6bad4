//! Runs the examples of `src/rules/examples/RULE.md`.
//!
//! An example has the parts `**Bad**` and `**Good**`, and may start with `**Given**`, whose files both have, or with
//! `**Before**`, the base that the gate compares both with. A part holds files, each a line `` `PATH`: `` and a block
//! fenced by `~~~`. It may also hold lines `` `PATH` is a link to `TARGET`. `` and `` Run `agentmd ARGUMENTS`. ``
//! Any other line is commentary. `expand` lists what stands for bytes that cannot be shown.
//!
//! `EXAMPLE=rm-rf cargo test --test cli examples` runs the rules whose id starts so.

use crate::common::Project;
use std::collections::BTreeMap;
use std::path::Path;

#[derive(Default)]
struct Part {
    files: Vec<(String, Vec<u8>)>,
    links: Vec<(String, String)>,
    arguments: Option<String>,
}

fn parse(example: &str) -> BTreeMap<&str, Part> {
    let mut parts: BTreeMap<&str, Part> = BTreeMap::new();
    let (mut title, mut path) = ("", "");
    let mut lines = example.lines();
    while let Some(line) = lines.next() {
        if line.starts_with("**") && line.ends_with("**") {
            title = line.trim_matches('*');
        }
        let part = parts.entry(title).or_default();
        let quoted: Vec<&str> = line.split('`').collect();
        match quoted[..] {
            ["", file, ":"] => path = file,
            ["", link, " is a link to ", target, "."] => part.links.push((link.to_owned(), target.to_owned())),
            ["Run ", command, "."] => part.arguments = command.strip_prefix("agentmd ").map(str::to_owned),
            _ if line.starts_with("~~~") => {
                let text: Vec<&str> = lines.by_ref().take_while(|line| *line != "~~~").collect();
                part.files.push((path.to_owned(), expand(&text)));
            }
            _ => {}
        }
    }
    parts
}

/// `⟨BOM⟩`, `⟨byte E9⟩`, `⟨40 random characters⟩`, and a line `⟨500 more such lines⟩` that repeats the one above it.
fn expand(lines: &[&str]) -> Vec<u8> {
    let mut bytes = Vec::new();
    for (index, line) in lines.iter().enumerate() {
        for (position, piece) in line.split(['⟨', '⟩']).enumerate() {
            let words: Vec<&str> = piece.split(' ').collect();
            match words[..] {
                _ if position % 2 == 0 => bytes.extend(piece.bytes()),
                ["BOM"] => bytes.extend("\u{feff}".bytes()),
                ["byte", hex] => bytes.push(u8::from_str_radix(hex, 16).unwrap()),
                [count, "random", "characters"] => {
                    bytes.extend("Q7ZK3WD5RM2TB6XN4VHJ".bytes().cycle().take(count.parse().unwrap()));
                }
                [count, "more", "such", "lines"] => {
                    bytes.extend(vec![lines[index - 1]; count.parse().unwrap()].join("\n").bytes());
                }
                _ => panic!("unknown placeholder ⟨{piece}⟩"),
            }
        }
        bytes.push(b'\n');
    }
    bytes
}

fn lay_out(part: &Part, project: &Project, folder: &str) {
    std::fs::create_dir_all(project.root.join(folder)).unwrap();
    for (path, bytes) in &part.files {
        project.write(&format!("{folder}/{path}"), bytes);
    }
    #[cfg(unix)]
    for (link, target) in &part.links {
        let link = project.root.join(folder).join(link);
        std::fs::create_dir_all(link.parent().unwrap()).unwrap();
        std::os::unix::fs::symlink(target, link).unwrap();
    }
}

/// The rules that a part's tree breaks.
fn broken_rules(parts: &BTreeMap<&str, Part>, title: &str) -> Vec<String> {
    let (project, part) = (Project::new(&[]), &parts[title]);
    let (folder, command, list) = match parts.get("Before") {
        Some(before) => {
            lay_out(before, &project, "base");
            ("head", "compare base head", "new_findings")
        }
        None => (".", "check", "findings"),
    };
    for part in parts.get("Given").into_iter().chain([part]) {
        lay_out(part, &project, folder);
    }
    let arguments: Vec<&str> = part.arguments.as_deref().unwrap_or(command).split(' ').collect();
    let run = project.run(&[&arguments[..], &["--format", "json"]].concat());
    // What the editor shows as this rule stops the command line.
    if run.status == 2 && !part.links.is_empty() {
        return vec!["unsafe-source".to_owned()];
    }
    let report: serde_json::Value = serde_json::from_str(&run.stdout).expect(&run.stderr);
    report[list].as_array().unwrap().iter().map(|finding| finding["rule"].as_str().unwrap().to_owned()).collect()
}

#[test]
fn each_rule_reports_its_bad_example_and_not_its_good_one() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("src/rules/examples");
    let only = std::env::var("EXAMPLE").unwrap_or_default();
    let rules = Project::new(&[]).json(&["rules"]);
    let ids = rules.as_array().unwrap().iter().map(|rule| rule["id"].as_str().unwrap());
    let mut wrong = Vec::new();
    for id in ids.filter(|id| id.starts_with(&only)) {
        let Ok(example) = std::fs::read_to_string(folder.join(format!("{id}.md"))) else {
            wrong.push(format!("{id} has no example"));
            continue;
        };
        let parts = parse(&example);
        if !cfg!(unix) && parts.values().any(|part| !part.links.is_empty()) {
            continue;
        }
        let in_bad = broken_rules(&parts, "Bad");
        if !in_bad.iter().any(|rule| rule == id) {
            wrong.push(format!("{id}: the bad example gives only {in_bad:?}"));
        }
        if broken_rules(&parts, "Good").iter().any(|rule| rule == id) {
            wrong.push(format!("{id}: the good example is reported"));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn a_rules_page_shows_its_example() {
    let page = Project::new(&[]).run(&["rules", "misspelt-key"]).stdout;
    assert!(page.contains("Bad\n\n`.claude/agents/reviewer.md`:\n\n    ---\n    name: reviewer\n"), "{page}");
}
