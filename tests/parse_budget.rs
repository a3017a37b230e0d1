//! Parsing is limited by the work that it takes, and never by the clock.

use fixlens::model::SyntaxLimit;
use fixlens::syntax;

use crate::support::{Repo, days_ago};

#[cfg(unix)]
#[test]
fn a_fix_survives_a_move_into_a_large_file_although_the_process_is_stopped_while_it_parses() {
    let method =
        "def settle(order)\n  rate = tax_rate(order.country)\n  order.net * rate + 41\nend\n";
    let fixed = method.replace("41", "42");
    let large: String = (0..8_000)
        .map(|at| {
            format!("def step{at}(order)\n  order.lines.sum {{ |it| it.net * {at} }}\nend\n\n")
        })
        .collect();
    let rest = "def refund\nend\n";
    let repo = Repo::new()
        .commit_files(
            days_ago(400),
            "Add billing",
            &[("pay.rb", &format!("{method}{rest}")), ("all.rb", &large)],
        )
        .commit(
            days_ago(9),
            "fix: wrong total",
            "pay.rb",
            &format!("{fixed}{rest}"),
        )
        .commit_files(
            days_ago(8),
            "Move settle",
            &[("pay.rb", rest), ("all.rb", &format!("{large}{fixed}"))],
        );
    index_with_a_stop_during_a_parse(&repo);
    assert_eq!(repo.function_counts("all.rb"), ["settle: 1"]);
}

/// Stops `fixlens index` again and again, until its log shows a parse that has begun and not
/// ended. That stop lasts over two seconds.
#[cfg(unix)]
fn index_with_a_stop_during_a_parse(repo: &Repo) {
    use std::thread::sleep;
    use std::time::Duration;

    let log_path = repo.beside("log");
    let mut index = repo
        .fixlens(&["index"])
        .env("FIXLENS_LOG", "fixlens::syntax=debug")
        .stdout(std::process::Stdio::null())
        .stderr(std::fs::File::create(&log_path).unwrap())
        .spawn()
        .unwrap();
    let pid = index.id() as libc::pid_t;
    let mut was_parsing = false;
    while !was_parsing {
        assert_eq!(index.try_wait().unwrap(), None, "no stop fell in a parse");
        // SAFETY: this signals our own child, which has not been waited for.
        unsafe { libc::kill(pid, libc::SIGSTOP) };
        sleep(Duration::from_millis(5));
        let log = std::fs::read_to_string(&log_path).unwrap();
        was_parsing = log.matches("parsing ").count() > log.matches("parsed ").count();
        if was_parsing {
            sleep(Duration::from_millis(2_200));
        }
        // SAFETY: as above.
        unsafe { libc::kill(pid, libc::SIGCONT) };
        sleep(Duration::from_millis(5));
    }
    assert!(index.wait().unwrap().success());
}

#[test]
fn a_file_past_the_budget_counts_at_file_level_and_says_why() {
    let text = format!("{} total(41);\n", "a ) ".repeat(200_000));
    let repo = Repo::new()
        .commit(days_ago(400), "Add billing", "pay.ts", &text)
        .commit(
            days_ago(9),
            "fix: wrong total",
            "pay.ts",
            &text.replace("41", "42"),
        );
    let shown = repo.json(&["show", "pay.ts"]);
    assert_eq!(shown["fix_count"], 1);
    assert_eq!(shown["granularity"], "file");
    let cause = SyntaxLimit::ParseWork.to_string();
    assert!(shown["note"].as_str().unwrap().contains(&cause), "{shown}");
}

#[test]
fn text_that_is_read_over_and_over_passes_the_budget_and_leaves_the_parser_sound() {
    let unclosed_comments = "/* ".repeat(100_000);
    let refused = syntax::outline("a.c", unclosed_comments.as_bytes());
    assert_eq!(refused, Err(SyntaxLimit::ParseWork));
    let symbols = syntax::outline("a.c", b"int total(void) { return 41; }\n").unwrap();
    assert_eq!(symbols[0].name, "total");
}

#[test]
fn one_bad_line_does_not_make_the_code_after_it_costly() {
    let function = "def total(order):\n    return order.net * rate(order.country) + 41\n\n";
    // Skipping these comments leaves tree-sitter's flag for error recovery set to the end.
    let header = "# Billing for the shop and for all of its many branches\n".repeat(8);
    let text = format!("$ ` \\ }}\n{header}import sys\n{}", function.repeat(5_000));
    let symbols = syntax::outline("a.py", text.as_bytes()).unwrap();
    assert!(symbols.len() >= 4_999);
}

#[test]
fn ordinary_code_at_the_size_limit_is_within_the_budget() {
    let function = "def total(order)\n  rate = tax_rate(order.country, \"é€\")\n  \
        order.lines.sum { |line| line.net * rate }\nend\n\n";
    let count = 2 * 1024 * 1024 / function.len();
    let symbols = syntax::outline("a.rb", function.repeat(count).as_bytes()).unwrap();
    assert_eq!(symbols.len(), count);
}
