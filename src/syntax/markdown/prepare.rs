//! Rewrites text for the parser, byte for byte, so that its offsets hold for the original.

use std::borrow::Cow;

/// A longer line is not taken for a lone tag.
const TAG_BYTES: usize = 200;

/// Makes lone carriage returns line feeds, and stops tags from opening HTML blocks.
///
/// Prompts wrap Markdown in tags such as `<rules>`. CommonMark would take everything up to the next blank line for
/// HTML and lose the lists and fences there, while a model reads them as usual.
pub fn prepare(text: &str) -> Cow<'_, str> {
    let mut prepared = Cow::Borrowed(text);
    let bytes = text.as_bytes();
    for at in memchr::memchr2_iter(b'\r', b'<', bytes) {
        match (bytes[at], bytes.get(at + 1)) {
            (b'\r', Some(b'\n')) => {}
            (b'\r', _) => prepared.to_mut().replace_range(at..=at, "\n"),
            (_, Some(b'/' | b'a'..=b'z' | b'A'..=b'Z')) if starts_line(&bytes[..at]) => match lone_tag(&bytes[at..]) {
                // A thematic break, which ends a paragraph and needs no blank line after it.
                Some(len) => prepared.to_mut().replace_range(at..at + len, &"_".repeat(len)),
                None => prepared.to_mut().replace_range(at..=at, "("),
            },
            _ => {}
        }
    }
    prepared
}

fn starts_line(before: &[u8]) -> bool {
    before.iter().rfind(|&&byte| byte != b' ' && byte != b'\t').is_none_or(|byte| matches!(byte, b'\n' | b'\r'))
}

/// The length of the tag that `rest` starts with, if nothing else is on its line.
fn lone_tag(rest: &[u8]) -> Option<usize> {
    let line = rest[..memchr::memchr2(b'\n', b'\r', rest).unwrap_or(rest.len())].trim_ascii_end();
    let is_alone = line.len() <= TAG_BYTES && memchr::memchr(b'>', line)? + 1 == line.len();
    if is_alone { Some(line.len()) } else { None }
}
