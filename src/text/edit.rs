use super::Span;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Edit {
    pub span: Span,
    pub text: String,
}

impl Edit {
    pub fn replace(span: Span, text: impl Into<String>) -> Self {
        Self { span, text: text.into() }
    }

    pub fn insert(offset: usize, text: impl Into<String>) -> Self {
        Self::replace(Span::at(offset, 0), text)
    }

    pub fn delete(span: Span) -> Self {
        Self::replace(span, "")
    }
}

/// Applies edits that are given in any order. Of two that overlap, only the earlier one is applied.
pub fn apply_edits<'a>(text: &str, edits: impl IntoIterator<Item = &'a Edit>) -> String {
    let mut edits: Vec<&Edit> = edits.into_iter().collect();
    edits.sort_by_key(|edit| edit.span);
    let mut result = String::with_capacity(text.len());
    let mut copied = 0;
    for edit in edits {
        // A YAML alias repeats the spans of its anchor, so a fix can name the same text twice.
        if edit.span.start < copied {
            continue;
        }
        result.push_str(&text[copied..edit.span.start]);
        result.push_str(&edit.text);
        copied = edit.span.end;
    }
    result + &text[copied..]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_edit_that_is_given_twice_is_applied_once() {
        let (first, second) = (Edit::replace(Span::at(0, 3), "1"), Edit::replace(Span::at(4, 3), "2"));
        assert_eq!(apply_edits("one two", [&second, &first, &second, &first]), "1 2");
    }
}
