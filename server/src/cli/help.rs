//! `--help` grouped by purpose, and mistakes in flags as one line.

use std::fmt::Write;

use clap::Command;

const GROUPS: [(&str, &[&str]); 5] = [
    (
        "See what keeps breaking",
        &["top", "show", "history", "explain", "report"],
    ),
    ("Review a change", &["change", "record", "pr"]),
    (
        "Find where bugs live, and learn from them",
        &["risk", "backtest", "systems", "patterns", "lore"],
    ),
    ("Serve editors and coding agents", &["lsp", "mcp", "hook"]),
    ("Set up", &["index", "doctor", "completions"]),
];

const EXAMPLES: &str = "\
Examples:
  fixlens                            the most-fixed files of this repository
  fixlens show src/app.py            one file and its functions
  fixlens --as-of tip -C ../old      a repository whose last commit is long ago
  fixlens change --fail-on overlap   stop a change that rewrites an earlier fix

Exit status: 0 done, 1 a check failed or a gate tripped, 2 could not run.";

/// clap lists subcommands under one heading, so the list is written into the template.
pub fn grouped(command: Command) -> Command {
    let mut template = "{about}\n\n{usage-heading} {usage}\n".to_owned();
    for (heading, names) in GROUPS {
        let _ = writeln!(template, "\n{heading}:");
        for found in names
            .iter()
            .filter_map(|name| command.find_subcommand(name))
        {
            let _ = writeln!(
                template,
                "  {:<12} {}",
                found.get_name(),
                found.get_about().unwrap_or_default()
            );
        }
    }
    command.help_template(format!("{template}\nOptions:\n{{options}}\n\n{EXAMPLES}\n"))
}

/// clap's message and tips, without its usage text.
pub fn one_line(error: &clap::Error) -> String {
    let rendered = error.render().to_string();
    let parts = rendered.split("\n\n").filter(|part| {
        !part.starts_with("Usage:") && !part.starts_with("For more") && !part.contains("as a value")
    });
    let parts: Vec<String> = parts
        .map(|part| part.split_whitespace().collect::<Vec<_>>().join(" "))
        .collect();
    format!(
        "{}; see `fixlens --help`",
        parts.join("; ").trim_start_matches("error: ")
    )
}
