//! The files that `fixlens systems --out` writes.

use std::fmt::Write;
use std::path::Path;

use anyhow::{Context, Result};
use serde_json::json;

use super::output;
use crate::analysis::systems::{System, Systems};
use crate::model::text::markdown;

fn report(answer: &Systems) -> String {
    let mut page = format!("# Systems\n\n{}\n", markdown(&answer.heading()));
    if !answer.systems.is_empty() {
        page += "\n| system | verdict | percentile | why |\n|---|---|--:|---|\n";
    }
    for System {
        name,
        verdict,
        percentile,
        why,
        ..
    } in &answer.systems
    {
        let _ = writeln!(
            page,
            "| {} | {} | {percentile} | {why} |",
            markdown(name),
            verdict.name()
        );
    }
    for (title, commits) in answer.listings() {
        let _ = writeln!(page, "\n## {}\n", markdown(&title));
        for cited in commits {
            let _ = writeln!(
                page,
                "- `{}` {:.10} {}",
                cited.commit.short(),
                cited.date,
                markdown(&cited.title())
            );
        }
    }
    page + &answer
        .frame
        .note
        .as_ref()
        .map(|note| format!("\n{}\n", markdown(note)))
        .unwrap_or_default()
}

pub fn write(folder: &Path, answer: &Systems) -> Result<()> {
    let target = |system: &System| json!({"name": system.name, "verdict": system.verdict, "fixes": system.fixes});
    let files = [
        (
            "commits.json",
            output::json(&json!({"base": answer.base, "commits": answer.changes}))?,
        ),
        ("analysis.json", output::json(answer)?),
        ("analysis.md", report(answer)),
        (
            "targets.json",
            output::json(
                &json!({"targets": answer.systems.iter().map(target).collect::<Vec<_>>()}),
            )?,
        ),
    ];
    let write_all = || {
        std::fs::create_dir_all(folder)?;
        files
            .iter()
            .try_for_each(|(name, text)| std::fs::write(folder.join(name), text))
    };
    write_all().with_context(|| {
        format!(
            "choose another --out folder; cannot write to {}",
            folder.display()
        )
    })
}
