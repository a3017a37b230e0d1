//! Which events the log shows.

use anyhow::{Context, Result, ensure};
use tracing::level_filters::LevelFilter;
use tracing_subscriber::filter::Targets;

const VARIABLE: &str = "FIXLENS_LOG";

/// How much of fixlens's own log is shown. `FIXLENS_LOG` overrides all but `Debug`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verbosity {
    /// For commands, whose standard error is empty when all is well.
    Errors,
    /// For the language server, whose standard error is the editor's output channel.
    Warnings,
    /// For `--verbose`.
    Debug,
}

impl Verbosity {
    pub(super) fn targets(self) -> Targets {
        let level = match self {
            Verbosity::Errors => LevelFilter::ERROR,
            Verbosity::Warnings => LevelFilter::WARN,
            Verbosity::Debug => LevelFilter::DEBUG,
        };
        Targets::new().with_target("fixlens", level)
    }
}

/// What `FIXLENS_LOG` asks for; `None` when it is unset or empty.
pub(super) fn from_environment() -> Result<Option<Targets>> {
    let Some(value) = std::env::var_os(VARIABLE).filter(|value| !value.is_empty()) else {
        return Ok(None);
    };
    let value = value.to_string_lossy();
    let targets = parse(&value).with_context(|| {
        format!(
            "{VARIABLE}={value} is not used; give a level such as debug, \
             or a list such as warn,fixlens::store=debug"
        )
    })?;
    Ok(Some(targets))
}

fn parse(value: &str) -> Result<Targets> {
    // `Targets` takes any bare word for a module's name, so a mistyped `degub` would hide all.
    for item in value.split(',') {
        let is_valid = item.contains('=') || item.parse::<LevelFilter>().is_ok();
        ensure!(is_valid, "{item} is not a level");
    }
    Ok(value.parse()?)
}
