use super::*;

fn line(text: &str) -> CommandLine {
    parse(text).expect("a valid line")
}

fn written(text: &str) -> Vec<String> {
    line(text).commands.into_iter().map(|command| command.written).collect()
}

#[test]
fn splits_at_operators_and_keeps_the_text() {
    assert_eq!(written("é  a&&b 'x;y'|c; d &\ne # f"), ["é  a", "b 'x;y'", "c", "d", "e"]);
    assert_eq!(written("for f in a; do b $f; done; if c; then d; fi"), ["b $f", "c", "d"]);
    assert_eq!(written("time A=1 b > c 2>&1"), ["time A=1 b > c 2>&1"]);
    assert_eq!(line("curl x 2>&1|sh > log").spaced, "curl x | sh");
}

#[test]
fn separates_assignments_words_and_redirections() {
    let command = line(r#"A="1 2" git "a b"c\ d B=1 < in >> out 2>&1"#).commands.remove(0);
    assert_eq!((&*command.assignments[0].name, &*command.assignments[0].value.text), ("A", "1 2"));
    assert_eq!(command.words.iter().map(|word| &word.text).collect::<Vec<_>>(), ["git", "a bc d", "B=1"]);
    let directions: Vec<_> = command.redirections.iter().map(|one| one.direction).collect();
    assert_eq!(directions, [Flow::Read, Flow::Write, Flow::Duplicate]);
    assert_eq!(command.unredirected, r#"A="1 2" git "a b"c\ d B=1"#);
}

#[test]
fn finds_commands_in_substitutions() {
    assert_eq!(written(r#"a "$(b ")")" `c` '$(d)'"#), [r#"b ")""#, "c", r#"a "$(b ")")" `c` '$(d)'"#]);
    assert_eq!(written("a <(b) ${x:-$(c)}"), ["b", "c", "a <(b) ${x:-$(c)}"]);
    assert!(line("a $(b)").commands[0].within.has(Construct::Substitution));
    let commit = line("git commit -m \"$(cat <<'EOF'\nIt's (nearly) done\nEOF\n)\"");
    assert_eq!(commit.uses, Constructs::default().with(Construct::TextSubstitution));
}

#[test]
fn names_the_constructs() {
    let cases = [
        ("a &", Construct::Background),
        ("(a)", Construct::Subshell),
        ("{ a; }", Construct::Group),
        ("a {b,c}", Construct::Braces),
        ("a *.b", Construct::Glob),
        ("a ~/b", Construct::Tilde),
        ("a \"$HOME\"", Construct::HomeVariable),
        ("a $?", Construct::Variable),
    ];
    for (text, construct) in cases {
        assert_eq!(line(text).uses, Constructs::default().with(construct), "{text}");
    }
    assert_eq!(line("a '*' \"~\" \\$b {}").uses, Constructs::default());
}

#[test]
fn plain_lines_read_as_the_grammar_reads_them() {
    for text in ["git  push --force=1 a/b", " ls ", "time make", "echo done"] {
        assert_eq!(parse_plain(text), grammar::parse(text), "{text}");
    }
}

#[test]
fn refuses_what_is_invalid_or_too_deep() {
    for text in ["a 'b", "a &&", "done", "99999999999>a", "a <<\"\" b"] {
        assert_eq!(parse(text), None, "{text}");
    }
    for opener in ["(", "$(", "${", "{ ", "a[", "if ", "\"$("] {
        assert_eq!(parse(&opener.repeat(2000)), None, "{opener}");
    }
}

#[test]
fn any_text_ends_without_a_panic() {
    let pieces = [
        "a", " ", " ", "é", "'", "\"", "`", "$(", "$((", "${", "}", "(", ")", "<<", "<<-", "\n", "\\", "|", "&", ";",
        ">", "=", "[", "]", "~", "9", "#", "$", "''", "\t",
    ];
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..20_000 {
        let text: String = (0..random.usize(1..12)).map(|_| pieces[random.usize(..pieces.len())]).collect();
        let commands = parse(&text).map_or(0, |line| line.commands.len());
        assert!(commands <= text.len(), "{text:?}");
    }
}
