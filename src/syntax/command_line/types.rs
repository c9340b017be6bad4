//! The parts of a command line.

#[derive(Clone, Debug, Default, PartialEq)]
pub struct CommandLine {
    /// Every simple command at any depth. One in a substitution comes before the command that holds it.
    pub commands: Vec<SimpleCommand>,
    /// Everything that the line uses, at any depth.
    pub uses: Constructs,
    /// The line without comments and redirections, and with one space between its words and operators.
    pub spaced: String,
}

/// A lone assignment has no words, and nor have the redirections of a loop or group.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct SimpleCommand {
    /// As written, from its first assignment or word to its end.
    pub written: String,
    /// The same without the redirections at its end.
    pub unredirected: String,
    pub assignments: Vec<Assignment>,
    /// The program and its arguments.
    pub words: Vec<Word>,
    pub redirections: Vec<Redirection>,
    /// The substitutions, subshells, groups, loops, conditions and functions around it.
    pub within: Constructs,
    /// The `And`, `Or` or `Pipe` just before it.
    pub after: Option<Construct>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Word {
    pub written: String,
    /// Without quotes and escapes. Variables and substitutions stay as written.
    pub text: String,
    pub uses: Constructs,
}

impl Word {
    pub fn plain(text: &str) -> Self {
        Self { written: text.to_owned(), text: text.to_owned(), uses: Constructs::default() }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Assignment {
    pub name: String,
    pub value: Word,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Redirection {
    pub direction: Flow,
    pub target: Word,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flow {
    /// `< file`
    Read,
    /// `> file`, `>> file` and `&> file`
    Write,
    /// `2>&1`
    Duplicate,
    /// A here-document or here-string.
    Text,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Construct {
    And,
    Or,
    Pipe,
    /// `|&`
    ErrorPipe,
    /// `&`
    Background,
    /// `! command`
    Negation,
    Subshell,
    Group,
    Loop,
    /// `if`, `case` and `[[ ]]`
    Condition,
    /// A `case` also counts as a `Condition`.
    Case,
    Function,
    Assignment,
    Redirection,
    /// One that stands before a word of its command, or that has no command.
    EarlyRedirection,
    HereDocument,
    /// `$( )`, backticks and `<( )`
    Substitution,
    /// `$(cat <<'EOF' … EOF)`, which stands for fixed text. It does not also count as a `Substitution`.
    TextSubstitution,
    Arithmetic,
    /// Any variable but `$HOME`.
    Variable,
    HomeVariable,
    /// An unquoted `~` that starts a word.
    Tilde,
    /// An unquoted `*`, `?` or `[ ]`.
    Glob,
    /// `{a,b}` and `{1..3}`
    Braces,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Constructs(u32);

impl Constructs {
    pub fn has(self, construct: Construct) -> bool {
        self.0 & (1 << construct as u32) != 0
    }

    pub fn has_any(self, constructs: &[Construct]) -> bool {
        constructs.iter().any(|construct| self.has(*construct))
    }

    pub fn has_only(self, constructs: &[Construct]) -> bool {
        let permitted = constructs.iter().fold(Self::default(), |all, construct| all.with(*construct));
        self.0 & !permitted.0 == 0
    }

    pub fn with(self, construct: Construct) -> Self {
        Self(self.0 | (1 << construct as u32))
    }

    pub fn add(&mut self, construct: Construct) {
        *self = self.with(construct);
    }

    pub fn add_all(&mut self, others: Self) {
        self.0 |= others.0;
    }
}
