//! What a code block says about its lines.

use super::{Block, Document};
use crate::text::{line_around, lines};

/// How far above a line its comment is looked for.
const REACH: usize = 512;

impl<'a> Document<'a> {
    /// The first word after the opening fence. It is empty for an indented block.
    pub fn language(&self, block: &Block) -> &'a str {
        let before = self.text[..block.span.start].trim_end_matches([' ', '\t', '>', '\r', '\n']);
        let opening = line_around(before, before.len()).of(before);
        let info = opening.split_once("```").or_else(|| opening.split_once("~~~")).map_or("", |(_, info)| info);
        info.trim_start_matches(['`', '~', ' ']).split([' ', '\t', '{', ':']).next().unwrap_or_default()
    }

    /// Whether a code block is of a shell's language, or of none.
    pub fn may_be_shell(&self, block: &Block) -> bool {
        const LANGUAGES: [&str; 11] =
            ["", "bash", "sh", "shell", "zsh", "console", "powershell", "pwsh", "cmd", "text", "plaintext"];
        let language = self.language(block);
        LANGUAGES.iter().any(|known| known.eq_ignore_ascii_case(language))
    }

    /// The comment that heads the group of lines in which `offset` lies.
    pub fn comment_above(&self, block: &Block, offset: usize) -> Option<&'a str> {
        if !block.is_code() {
            return None;
        }
        let above = self.before(block, offset, REACH).of(self.text);
        let above = &above[..line_around(above, above.len()).start];
        let mut comment = None;
        for line in lines(above).map(|(_, line)| line.trim()) {
            if line.is_empty() {
                comment = None;
            } else if line.starts_with('#') || line.starts_with("//") {
                comment = Some(line);
            }
        }
        comment
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_knows_its_language_and_its_comment() {
        let text = "- ```Bash title\r\n  # one\r\n  a\r\n  b\r\n\r\n  c\r\n  ```";
        let document = Document::parse(text);
        let block = &document.blocks[0];
        assert!(document.language(block) == "Bash" && document.may_be_shell(block));
        assert_eq!(document.comment_above(block, text.find("b\r").unwrap()), Some("# one"));
        assert_eq!(document.comment_above(block, text.find("c\r").unwrap()), None);
    }
}
