//! `--help` grouped by purpose, and mistakes in flags as one line.

use clap::Command;

const GROUPS: [HelpGroup; 5] = [
    HelpGroup {
        heading: "See what keeps breaking",
        commands: &["top", "show", "history", "search", "explain", "report"],
    },
    HelpGroup {
        heading: "Review a change",
        commands: &["change", "record", "backports", "pr"],
    },
    HelpGroup {
        heading: "Find where bugs live, and learn from them",
        commands: &["risk", "backtest", "systems", "patterns", "lore"],
    },
    HelpGroup {
        heading: "Serve editors and coding agents",
        commands: &["lsp", "mcp", "hook"],
    },
    HelpGroup {
        heading: "Set up",
        commands: &["index", "doctor", "completions"],
    },
];

const EXAMPLES: &str = "\
Examples:
  fixlens                            the most-fixed files of this repository
  fixlens show src/app.py            one file and its functions
  fixlens --as-of tip -C ../old      a repository whose last commit is long ago
  fixlens change --fail-on undo      stop a change that undoes an earlier fix

Exit status: 0 done, 1 a check failed or a gate tripped, 2 could not run.";

struct HelpGroup {
    heading: &'static str,
    commands: &'static [&'static str],
}

/// clap lists all commands under one heading, so the groups are written into its template.
pub fn grouped(program: Command) -> Command {
    let mut template = "{about}\n\n{usage-heading} {usage}\n".to_owned();
    for group in GROUPS {
        template += &format!("\n{}:\n", group.heading);
        for name in group.commands {
            let command = program.find_subcommand(name);
            let about = command.and_then(Command::get_about);
            let about = about.expect("each name in GROUPS is a command with a description");
            template += &format!("  {name:<12} {about}\n");
        }
    }
    program.help_template(format!("{template}\nOptions:\n{{options}}\n\n{EXAMPLES}\n"))
}

/// clap's message and tips, without its usage text.
pub fn one_line(error: &clap::Error) -> String {
    let rendered = error.render().to_string();
    let mut parts = Vec::new();
    for paragraph in rendered.split("\n\n") {
        if !is_boilerplate(paragraph) {
            let words: Vec<&str> = paragraph.split_whitespace().collect();
            parts.push(words.join(" "));
        }
    }
    let message = parts.join("; ");
    let message = message.trim_start_matches("error: ");
    format!("{message}; see `fixlens --help`")
}

/// The last of these is the tip to put `--` before an unknown flag, which is seldom what was meant.
fn is_boilerplate(paragraph: &str) -> bool {
    paragraph.starts_with("Usage:")
        || paragraph.starts_with("For more")
        || paragraph.contains("as a value")
}
