//! The command line: its flags, and a file for each command.

mod check;
mod credential;
mod demo;
mod diff;
mod explain;
mod flags;
mod inputs;
mod lines;
mod live;
mod render;
mod terminal;
mod test;
mod whoami;

use std::process::ExitCode;

use clap::{CommandFactory, Parser};

use self::flags::{Cli, Command};
use crate::replay::fault::Verdict;
use crate::source::read::BadInput;

/// Expressions and documents are bounded in depth, and this leaves room for the deepest. It is only reserved.
const STACK_SIZE: usize = 64 << 20;
const BAD_INPUT: u8 = 2;

/// An exit code, or one sentence on what is wrong with the input.
type Ending = Result<u8, BadInput>;

fn exit_code(verdict: Verdict) -> u8 {
    match verdict {
        Verdict::Accepted => 0,
        Verdict::Rejected => 1,
        Verdict::InvalidConfig => 3,
        Verdict::Unknown => 4,
    }
}

pub fn main() -> ExitCode {
    let cli = match Cli::try_parse() {
        Ok(cli) => cli,
        Err(error) => return terminal::usage(&error).into(),
    };
    let ending = on_threads(1, |_| run(&cli.command))
        .pop()
        .unwrap_or_else(|| Err(BadInput("no thread could be started".to_owned())));
    ExitCode::from(ending.unwrap_or_else(|BadInput(why)| {
        terminal::complain(&format!("error: {why}"));
        BAD_INPUT
    }))
}

/// Runs `work` for each index at once, and returns the results in order.
fn on_threads<T: Send>(count: usize, work: impl Fn(usize) -> T + Sync) -> Vec<T> {
    std::thread::scope(|scope| {
        let work = &work;
        let start = |index| {
            (index, std::thread::Builder::new().stack_size(STACK_SIZE).spawn_scoped(scope, move || work(index)))
        };
        let threads: Vec<_> = (0..count).map(start).collect();
        let finish = |(index, thread): (_, std::io::Result<std::thread::ScopedJoinHandle<T>>)| match thread {
            Ok(thread) => thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)),
            Err(_) => work(index),
        };
        threads.into_iter().map(finish).collect()
    })
}

fn run(command: &Command) -> Ending {
    let mut generated = Vec::new();
    match command {
        Command::Explain(flags) => return explain::run(flags),
        Command::Whoami(flags) => return whoami::run(flags),
        Command::Check(flags) => return check::run(flags),
        Command::Render(flags) => return render::run(flags),
        Command::Test(flags) => return test::run(flags),
        Command::Diff(flags) => return diff::run(flags),
        Command::Demo => return demo::run(),
        Command::Completions { shell } => {
            clap_complete::generate(*shell, &mut Cli::command(), "tokenwhy", &mut generated)
        }
        Command::Man => manual(&mut generated).map_err(|error| BadInput(error.to_string()))?,
    }
    terminal::print(&String::from_utf8_lossy(&generated))?;
    Ok(0)
}

/// One page, with each command's flags after the overview.
fn manual(out: &mut Vec<u8>) -> std::io::Result<()> {
    let mut cli = Cli::command().disable_help_subcommand(true);
    cli.build();
    let overview = clap_mangen::Man::new(cli.clone());
    overview.render_title(out)?;
    overview.render_name_section(out)?;
    overview.render_synopsis_section(out)?;
    overview.render_description_section(out)?;
    for command in cli.get_subcommands() {
        let (page, mut section) = (clap_mangen::Man::new(command.clone()), Vec::new());
        page.render_description_section(&mut section)?;
        page.render_options_section(&mut section)?;
        let title = format!(".SH \"TOKENWHY {}\"", command.get_name().to_uppercase());
        let section = String::from_utf8_lossy(&section).replace(".SH ", ".SS ");
        out.extend(section.replace(".SS DESCRIPTION", &title).replace(".SS OPTIONS\n", "").bytes());
    }
    overview.render_extra_section(out)
}
