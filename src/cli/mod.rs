//! The command line: one file per command.

mod can;
mod check;
mod compare;
mod completions;
mod context;
mod diff;
mod doctor;
mod explain;
mod feedback;
mod gate;
mod history;
mod hook;
mod init;
mod output;
mod profiles;
mod progress;
mod review;
mod rules;
mod schema;
mod score;
mod server;
mod tree;

use clap::{Parser, Subcommand};
use output::Failure;
use std::process::ExitCode;

/// Shows what coding-agent instruction files really permit.
#[derive(Parser)]
#[command(
    name = "agentmd",
    version,
    after_help = "Exit status: 0 passed, 1 errors found or gate failed, 2 the tool could not do its job."
)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Report findings, then what each agent may do
    Check(check::Args),
    /// Show every key's applied value, where it comes from, and the evidence
    Explain(explain::Args),
    /// Show who may make a call, and which line decides
    Can(can::Args),
    /// Show which text each runtime gives to the model, and its size
    Context(context::Args),
    /// Show the score, the grade and each deduction
    Score(score::Args),
    /// Run the language server on standard input and output
    Server(server::Args),
    /// Fail if the work tree permits more, or is worse, than a Git revision
    Diff(diff::Args),
    /// Fail if one folder permits more, or is worse, than another
    Compare(compare::Args),
    /// Show the commits that changed permissions or the score
    History(history::Args),
    /// Check a file that an agent writes: reads a hook event on standard input
    Hook(hook::Args),
    /// List the rules, or describe one
    Rules(rules::Args),
    /// List the profiles, or describe one
    Profiles(profiles::Args),
    /// Write a configuration, and a workflow that gates pull requests
    Init(init::Args),
    /// Check the configuration, Git and the workflow
    Doctor(doctor::Args),
    /// Write a report to share, with no path or text from the repository
    Feedback(feedback::Args),
    /// Print the JSON Schema of .agentmd.yaml
    Schema,
    /// Print a shell's completion script
    Completions(completions::Args),
}

/// `Ok(false)` is status 1.
type Outcome = Result<bool, Failure>;

pub fn run() -> ExitCode {
    let command = match Cli::try_parse() {
        Ok(cli) => cli.command,
        // A runtime takes status 2 from a hook for an order to block the agent's work.
        Err(error) if is_meant_as_hook() => {
            let _ = error.print();
            return ExitCode::SUCCESS;
        }
        Err(error) => error.exit(),
    };
    let outcome = match command {
        Command::Check(args) => check::run(args),
        Command::Explain(args) => explain::run(args),
        Command::Can(args) => can::run(args),
        Command::Context(args) => context::run(args),
        Command::Score(args) => score::run(args),
        Command::Server(args) => server::run(args),
        Command::Diff(args) => diff::run(args),
        Command::Compare(args) => compare::run(args),
        Command::History(args) => history::run(args),
        Command::Hook(args) => {
            hook::run(&args);
            Ok(true)
        }
        Command::Rules(args) => rules::run(args),
        Command::Profiles(args) => profiles::run(args),
        Command::Init(args) => init::run(args),
        Command::Doctor(args) => doctor::run(args),
        Command::Feedback(args) => feedback::run(args),
        Command::Schema => schema::run(),
        Command::Completions(args) => completions::run(args),
    };
    match outcome {
        Ok(true) => ExitCode::SUCCESS,
        Ok(false) => ExitCode::FAILURE,
        Err(failure) => {
            for line in failure.to_string().lines() {
                output::remark(&format!("error: {line}"));
            }
            ExitCode::from(2)
        }
    }
}

/// Whether arguments that do not parse name the command `hook`, perhaps after flags and their values.
fn is_meant_as_hook() -> bool {
    let arguments: Vec<String> = std::env::args_os().skip(1).map(|word| word.to_string_lossy().into_owned()).collect();
    let Some(position) = arguments.iter().position(|word| Command::has_subcommand(word)) else { return false };
    arguments[position] == "hook" && (position == 0 || arguments[0].starts_with('-'))
}
