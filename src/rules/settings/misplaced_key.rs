use super::prelude::*;

pub static RULE: Rule = Rule::frontmatter(
    "misplaced-key",
    Severity::Error,
    "A real key stands where it does nothing.",
    "A `deny` list outside `permissions`, a hook event outside `hooks`, or servers in a file that holds none are \
     ignored without a word. The message says where the key is read. Move it there. It is a note where the right \
     place has the same rules or servers already.",
);
