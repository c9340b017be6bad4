//! Digests the crate's own source, so that reports tell apart builds that share a version number, and embeds
//! the rules' examples.

use sha2::{Digest, Sha256};

fn digest() -> Option<String> {
    let mut hasher = Sha256::new();
    for entry in walkdir::WalkDir::new("src").sort_by_file_name() {
        let entry = entry.ok()?;
        if entry.file_type().is_file() {
            let name = entry.path().to_str()?.replace('\\', "/");
            let text = std::fs::read_to_string(entry.path()).ok()?.replace("\r\n", "\n");
            hasher.update(format!("{name}\0{text}\0"));
        }
    }
    Some(format!("{:x}", hasher.finalize()))
}

/// A table of the rules' examples by id, as a Rust expression.
fn examples() -> std::io::Result<String> {
    let mut rows = String::new();
    for entry in walkdir::WalkDir::new("src/rules/examples").min_depth(1).sort_by_file_name() {
        let path = entry?.into_path();
        let id = path.file_stem().unwrap_or_default().to_string_lossy();
        let text = std::fs::read_to_string(&path)?.replace("\r\n", "\n");
        rows += &format!("({id:?}, {text:?}),");
    }
    Ok(format!("&[{rows}]"))
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    println!("cargo::rerun-if-changed=src");
    if let Some(digest) = digest() {
        println!("cargo::rustc-env=AGENTMD_SOURCE_SHA256={digest}");
    }
    std::fs::write(std::path::Path::new(&std::env::var("OUT_DIR")?).join("examples.rs"), examples()?)?;
    Ok(())
}
