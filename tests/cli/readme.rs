//! The README's `console` blocks, run in order on a copy of its example project.

use crate::common::{BINARY, Project};
use std::path::Path;
use std::process::Command;

#[test]
fn each_command_prints_what_the_readme_shows() {
    let (project, source) = (Project::new(&[]), Path::new(env!("CARGO_MANIFEST_DIR")).join("examples/shop"));
    for entry in walkdir::WalkDir::new(&source).into_iter().map(Result::unwrap).filter(|entry| entry.path().is_file()) {
        let path = entry.path().strip_prefix(&source).unwrap();
        project.write(path.to_str().unwrap(), std::fs::read(entry.path()).unwrap());
    }
    project.commit();
    let search_path = format!("{}:{}", Path::new(BINARY).parent().unwrap().display(), std::env::var("PATH").unwrap());
    let blocks = include_str!("../../README.md").split("```console\n").skip(1);
    let transcripts = blocks.flat_map(|block| block.split("```").next().unwrap().split("$ ").skip(1));
    let mut commands = 0;
    for transcript in transcripts {
        let (command, shown) = transcript.split_once('\n').unwrap();
        let output =
            Command::new("sh").args(["-c", command]).env("PATH", &search_path).current_dir(&project.root).output();
        let printed = String::from_utf8(output.unwrap().stdout).unwrap();
        let mut lines = printed.lines();
        // An ellipsis stands for the rest of its line, or by itself for any lines.
        for start in shown.lines().map(|line| line.split('…').next().unwrap()) {
            assert!(
                start.is_empty() || lines.any(|line| line.starts_with(start)),
                "`{command}` lacks {start:?}:\n{printed}"
            );
        }
        commands += 1;
    }
    assert_eq!(commands, 5);
}
