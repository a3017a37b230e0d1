//! Each measure on a clone of a real repository, in milliseconds, and on average in multiples of B:
//! the time of `git log -p` over the same window.

use std::path::Path;
use std::time::Instant;

use anyhow::{Context, Result, ensure};

use crate::editor::Editor;
use crate::process::{Scratch, median, megabytes, middle, output, seconds};
use crate::review::{hook, typical_change};

const LONG_FILE: &str = "long.rs";
const LONG_RUBY_FILE: &str = "long.rb";
const LONG_FUNCTIONS: usize = 2_000;
const SEARCH_TEXT: &str = "crash when the config file is empty or has an invalid path";

struct Measured {
    baseline: f64,
    megabytes: f64,
    rows: Vec<(&'static str, f64)>,
}

/// Ten thousand lines, of which `fixes` functions have been fixed.
fn long_file(fixes: usize) -> String {
    let function = |at: usize| {
        let limit = at + usize::from(at.is_multiple_of(100) && at / 100 < fixes);
        format!(
            "fn check_{at}(input: &[u8]) -> bool {{\n    let size = input.len();\n    size > {limit}\n}}\n\n"
        )
    };
    (0..LONG_FUNCTIONS).map(function).collect()
}

fn first_lens(scratch: &Scratch, path: &str, waits: &mut Vec<f64>) -> Result<f64> {
    scratch.empty_cache();
    let start = Instant::now();
    let mut editor = Editor::open(scratch, path)?;
    let line = editor.await_function_lens()?;
    let elapsed = start.elapsed().as_secs_f64();
    // The rest of the index is still being built.
    for _ in 0..5 {
        editor.hover(line)?;
    }
    waits.append(&mut editor.waits);
    Ok(elapsed)
}

fn after_keystroke(scratch: &Scratch) -> Result<f64> {
    for fixes in 0..=LONG_FUNCTIONS / 100 {
        scratch.commit(
            if fixes == 0 {
                "Add checks"
            } else {
                "Fix an off-by-one in a check"
            },
            LONG_FILE,
            &long_file(fixes),
        )?;
    }
    let mut editor = Editor::open(scratch, LONG_FILE)?;
    let line = editor.await_function_lens()?;
    let mut press = || {
        let start = Instant::now();
        editor.press(line / 2 / 5 * 5 + 1, "x")?;
        ensure!(editor.function_lens()? == Some(line), "the lens moved");
        Ok(start.elapsed().as_secs_f64())
    };
    Ok(middle((0..101).map(|_| press()).collect::<Result<_>>()?))
}

/// Ten thousand lines of Ruby, whose middle method returns `total`.
fn long_ruby_file(total: usize) -> String {
    let mut text = String::new();
    for at in 0..LONG_FUNCTIONS {
        let result = if at == LONG_FUNCTIONS / 2 { total } else { at };
        text += &format!("def check_{at}(input)\n  size = input.size\n  size + {result}\nend\n\n");
    }
    text
}

/// A key on a fixed method's `def` line makes the server parse that file. Meanwhile, this hovers
/// in `other`.
fn hover_beside_parse(scratch: &Scratch, other: &str) -> Result<f64> {
    scratch.commit("Add checks", LONG_RUBY_FILE, &long_ruby_file(41))?;
    scratch.commit("Fix a wrong total", LONG_RUBY_FILE, &long_ruby_file(42))?;
    let mut editor = Editor::open(scratch, other)?;
    let other_line = editor.await_function_lens()?;
    editor.open_file(scratch, LONG_RUBY_FILE)?;
    let def_line = editor.await_function_lens()?;
    median(|| {
        editor.press(def_line, "x")?;
        editor.ask_for_lenses()?;
        editor.switch_to(scratch, other);
        let start = Instant::now();
        ensure!(!editor.hover(other_line)?.is_null(), "no hover in {other}");
        let elapsed = start.elapsed().as_secs_f64();
        editor.switch_to(scratch, LONG_RUBY_FILE);
        ensure!(editor.function_lens()? == Some(def_line), "the lens moved");
        Ok(elapsed)
    })
}

fn measure(source: &Path) -> Result<Measured> {
    let scratch = Scratch::clone_of(source)?;
    let since = format!("--since=@{} +0000", scratch.tip()? - 180 * 86_400);
    let baseline =
        median(|| seconds(&mut scratch.git(&["log", "-p", "-U0", "--no-merges", &since])))?;
    let run = |args: &[&str]| seconds(&mut scratch.fixlens(args));
    let cold = |args: &[&str]| median(|| (scratch.empty_cache(), run(args)).1);

    let mut rows = vec![("cold `index`", cold(&["index"])?)];
    scratch.empty_cache();
    let megabytes = megabytes(&scratch.fixlens(&["index"]))?;
    let (path, mut waits) = (scratch.most_fixed()?, Vec::new());
    rows.push((
        "server start to function lenses, cold",
        median(|| first_lens(&scratch, &path, &mut waits))?,
    ));
    rows.push(("hover or lens while indexing", middle(waits)));
    rows.push(("warm `show`", median(|| run(&["show", &path]))?));
    rows.push(("warm `hook`", hook(&scratch, &path)?));
    let change = typical_change(&scratch)?;
    rows.push(("first `change` of a typical commit", change.first));
    rows.push(("warm `change` of a typical commit", change.warm));

    rows.push(("cold `risk`", cold(&["risk"])?));
    rows.push(("warm `risk`", median(|| run(&["risk"]))?));
    rows.push(("cold `systems`", cold(&["systems"])?));
    let search = ["search", SEARCH_TEXT];
    rows.push(("cold `search`", cold(&search)?));
    rows.push(("warm `search`", median(|| run(&search))?));
    run(&["index"])?;

    let (start, mut text) = (
        output(&mut scratch.git(&["rev-parse", "HEAD"]))?,
        std::fs::read_to_string(scratch.root.join(&path))?,
    );
    let after_commit = median(|| {
        text = text.replacen("return ", "return !", 1) + "\n";
        scratch.commit("Fix a wrong result", &path, &text)?;
        run(&["index"])
    });
    rows.push(("`index` after a new fix", after_commit?));
    output(&mut scratch.git(&["switch", "--quiet", "--create", "seen", start.trim()]))?;
    run(&["index"])?;
    rows.push((
        "`index` after a switch",
        median(|| {
            output(&mut scratch.git(&["switch", "--quiet", "-"])).and_then(|_| run(&["index"]))
        })?,
    ));
    rows.push((
        "keystroke, then lens, 10,000 lines",
        after_keystroke(&scratch)?,
    ));
    rows.push((
        "hover while another file is parsed",
        hover_beside_parse(&scratch, LONG_FILE)?,
    ));
    Ok(Measured {
        baseline,
        megabytes,
        rows,
    })
}

fn print_row(title: &str, cells: impl Iterator<Item = String>, last: &str) {
    println!(
        "| {title} | {} | {last} |",
        cells.collect::<Vec<_>>().join(" | ")
    );
}

/// The value with at least two significant digits.
fn two_digits(value: f64) -> String {
    format!(
        "{value:.*}",
        (1.0 - value.log10().floor()).max(0.0) as usize
    )
}

pub fn report(corpus: &Path, names: &[String]) -> Result<()> {
    let all = names
        .iter()
        .map(|name| measure(&corpus.join(name)).context(name.clone()))
        .collect::<Result<Vec<_>>>()?;
    print_row("In ms", names.iter().cloned(), "geometric mean, in B");
    print_row("---", names.iter().map(|_| "--:".to_owned()), "--:");
    print_row(
        "B",
        all.iter().map(|one| format!("{:.0}", one.baseline * 1e3)),
        "",
    );
    for (row, (title, _)) in all[0].rows.iter().enumerate() {
        let milliseconds = all.iter().map(|one| two_digits(one.rows[row].1 * 1e3));
        let logarithms = all.iter().map(|one| (one.rows[row].1 / one.baseline).ln());
        let mean = (logarithms.sum::<f64>() / all.len() as f64).exp();
        print_row(title, milliseconds, &format!("**{}**", two_digits(mean)));
    }
    print_row(
        "peak memory of cold `index`, in MB",
        all.iter().map(|one| format!("{:.0}", one.megabytes)),
        "",
    );
    Ok(())
}
