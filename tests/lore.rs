//! `lore`: the sentences that a folder's history teaches.

use crate::support::{Repo, column, days_ago};

const CACHE: &str =
    "Totals must be rounded before they are cached, because the ledger compares them exactly.";

fn function(name: &str, value: u32) -> String {
    format!("def {name}(total):\n    return total * {value}\n")
}

/// `pay/` with the functions `settle`, `refund` and `audit`, each in a file of its name.
fn shop() -> Repo {
    let repo = Repo::new();
    ["settle", "refund", "audit"]
        .iter()
        .for_each(|name| repo.write(&format!("pay/{name}.py"), function(name, 1)));
    repo.commit(days_ago(500), "Start", "web/page.py", &function("page", 1))
}

impl Repo {
    fn rework(self, day: i64, name: &str, message: &str) -> Repo {
        self.commit(
            days_ago(day),
            message,
            &format!("pay/{name}.py"),
            &function(name, day as u32 + 2),
        )
    }

    fn findings(&self, flags: &[&str]) -> Vec<String> {
        column(
            &self.json(&[&["lore", "pay"], flags].concat())["findings"],
            "finding",
        )
    }
}

#[test]
fn each_kind_of_commit_teaches_its_section() {
    let repo = shop()
        .rework(
            90,
            "settle",
            &format!("fix: wrong totals\n\nSeen on Monday. {CACHE}\n\nSigned-off-by: A <a@example.com>"),
        )
        .rework(
            80,
            "refund",
            "refactor: split refunds\n\nRefunds live apart so that settling never waits for the bank.",
        )
        .commit(days_ago(70), "feat: add invoice export", "pay/export.py", &function("export", 1))
        .rework(60, "audit", "feat!: audit in cents\n\nBREAKING CHANGE: callers must pass amounts in cents.")
        .rework(50, "audit", "Cache audit results")
        .with_git(&["revert", "--no-commit", "HEAD"]);
    let revert = format!(
        "Revert \"Cache audit results\"\n\nThis reverts commit {}.\n\nIt served stale rows to other tenants.",
        repo.hash("HEAD")
    );
    let repo = repo.commit_files(days_ago(40), &revert, &[]).commit(
        days_ago(30),
        "fix: page title is cut off",
        "web/page.py",
        &function("page", 2),
    );
    assert_eq!(repo.findings(&[]).len(), 4);
    let found = &repo.json(&["lore", "pay", "--limit", "0"])["findings"];
    let parts = ["section", "function", "finding"].map(|field| column(found, field));
    let mut rows: Vec<String> = (0..parts[0].len())
        .map(|at| parts.each_ref().map(|part| &part[at][..]).join(" | "))
        .collect();
    rows.sort();
    assert_eq!(
        rows,
        [
            "anti-patterns | audit | It served stale rows to other tenants.",
            "contracts | audit | callers must pass amounts in cents.",
            "decisions | refund | Refunds live apart so that settling never waits for the bank.",
            "entry-points | export | add invoice export",
            &format!("pitfalls | settle | {CACHE}"),
        ]
    );
    assert_eq!(repo.git(&["status", "--porcelain"]), "");
}

#[test]
fn repeats_merge_and_what_agents_md_cites_is_left_out() {
    let message = format!("fix: wrong totals\n\n{CACHE}");
    let repo = shop()
        .rework(20, "settle", &message)
        .rework(10, "refund", &message);
    assert_eq!(repo.findings(&[]), [CACHE]);
    assert_eq!(
        repo.json(&["lore", "pay"])["findings"][0]["also"]
            .as_array()
            .unwrap()
            .len(),
        1
    );
    repo.write("pay/AGENTS.md", format!("See {}.", &repo.hash("HEAD")[..7]));
    assert_eq!(repo.findings(&[]), [""; 0]);
    assert!(
        repo.text(&["lore", "pay"])
            .starts_with("No new findings: AGENTS.md already cites")
    );
}

#[test]
fn findings_follow_renames_and_drop_out_with_their_code() {
    let both =
        |value| function("keep", 1) + &format!("def gone(a, b):\n    print(a[{value}], b)\n");
    let repo = shop()
        .commit(days_ago(60), "wip", "pay/both.py", &both(1))
        .commit(
            days_ago(50),
            "fix: second column is printed",
            "pay/both.py",
            &both(0),
        )
        .rework(40, "settle", &format!("fix: wrong totals\n\n{CACHE}"))
        .rework(30, "refund", "fix: refunds are paid twice")
        .with_git(&["mv", "pay/settle.py", "pay/clear.py"])
        .with_git(&["rm", "-q", "pay/refund.py"])
        .commit(days_ago(20), "wip", "pay/both.py", &function("keep", 1));
    assert_eq!(
        column(
            &repo.json(&["lore", "pay", "--limit", "0"])["findings"],
            "path"
        ),
        ["pay/clear.py"]
    );
}

#[test]
fn since_and_grep_narrow_the_history() {
    let repo = shop()
        .rework(400, "audit", "fix: audit skips leap days")
        .rework(40, "settle", "fix: settle counts coupons twice")
        .with_git(&["tag", "v1"])
        .rework(30, "refund", "fix: refunds ignore the currency");
    assert_eq!(repo.findings(&["--limit=0"]).len(), 2);
    assert_eq!(
        repo.findings(&["--limit=0", "--since", &fixlens::model::date(days_ago(400))])
            .len(),
        3
    );
    assert_eq!(
        repo.findings(&["--limit=0", "--since", "v1"]),
        ["refunds ignore the currency"]
    );
    assert_eq!(
        repo.findings(&["--limit=0", "--grep", "COUPON"]),
        ["settle counts coupons twice"]
    );
    assert!(
        repo.error(&["lore", "--since", "someday"])
            .contains("neither a date")
    );
    assert!(repo.error(&["lore", "nowhere"]).contains("check the path"));
}

#[test]
fn useless_messages_templates_and_bots_give_a_short_answer() {
    let template = "fix stuff\n\n<!-- Describe why this must change -->\n## Checklist\n- [x] I have read the guide\n\nCloses #12";
    let repo = shop()
        .rework(30, "settle", "fix")
        .rework(20, "refund", template);
    repo.write("pay/audit.py", function("audit", 9));
    repo.git(&[
        "commit",
        "-qam",
        &format!("fix: wrong totals\n\n{CACHE}"),
        "--author",
        "helper[bot] <bot@example.com>",
    ]);
    let text = repo.text(&["lore", "pay"]);
    assert!(
        text.starts_with("No findings: the messages of the 2 commits to pay")
            && text.lines().count() == 1,
        "{text}"
    );
}

#[test]
fn a_fault_told_in_the_present_tense_is_marked_as_fixed() {
    let fault = "An empty basket divides by zero, causing every later order to be dropped.";
    let text = shop()
        .rework(9, "settle", &format!("fix: lost orders\n\n{fault}"))
        .text(&["lore", "pay"]);
    assert!(text.contains(&format!("| Fixed: {fault} |")), "{text}");
}

#[test]
fn tidying_and_reverts_within_a_squash_are_not_lessons() {
    let squash =
        format!("Speed up refunds\n\n* {CACHE}\n\n* Revert a step\n\nThis reverts commit 1234567.");
    let repo = shop().rework(9, "refund", &squash).rework(
        8,
        "settle",
        "Enable RET501\n\nBoth functions must return nothing, so a bare return says it.",
    );
    assert_eq!(
        column(
            &repo.json(&["lore", "pay", "--limit=0"])["findings"],
            "section"
        ),
        ["pitfalls"]
    );
}

#[test]
fn no_wording_of_a_repaired_fault_passes_for_todays_behaviour() {
    let faults = [
        "The settler reads the total before it takes the lock, because the bank calls it early.",
        "Currently every caller must round the total, because the ledger compares exactly.",
        "Before this, the total always had to be rounded twice.",
        "The settler used to round totals so that the ledger can compare them.",
        "We used to round totals so that the ledger can compare them.",
        "The total should be rounded, but the settler passes it on as it is.",
        "Since the rewrite the settler now crashes on an empty basket.",
        "Each lookup must scan every order, because the index is not kept. Fix this by keeping it.",
        "Since 3f9a1c07be, the settler passes the total on, so every ledger has to round it.",
        "The settler no longer required a rounded total, so every ledger got fractions.",
        "Large baskets are cut short because the total must fit into a signed integer.",
        "Callers have to retry twice because the settler drops its lock early.",
        "The settler should reject empty baskets; it accepts them, so the ledger has blank rows.",
        "Use of a closed ledger always gives a zero total.",
    ];
    let mut repo = shop();
    for (day, fault) in (1..20).rev().zip(faults) {
        repo = repo.rework(day, "settle", &format!("fix: bad sums\n\n{fault}"));
        let since = ["lore", "pay", "--limit=0", "--since", "HEAD~1"];
        let found = &repo.json(&since)["findings"][0];
        assert_eq!(found["fixed"], true, "{fault}: {found}");
        assert_ne!(found["confidence"], "high", "{fault}");
    }
}

#[test]
fn the_remedy_is_quoted_rather_than_the_problem_before_it() {
    let problem = "Each caller must always round `total`, because the ledger cannot do it.";
    let remedy = "Round-trip errors stay out, so that every ledger gets whole cents.";
    let message = format!("refactor: one rounding\n\n{problem}\n\nUse cents. {remedy}");
    let repo = shop().rework(9, "settle", &message);
    assert_eq!(repo.findings(&[]), [remedy]);

    let message = format!("refactor: one rounding\n\n{problem}\n\nUse cents.");
    let repo = shop().rework(9, "settle", &message);
    assert_eq!(repo.findings(&[]), [""; 0]);
    let text = repo.text(&["lore", "pay", "--limit=0"]);
    assert!(text.contains("| Before this commit: Each caller"), "{text}");
}

#[test]
fn weak_findings_are_listed_only_without_a_limit() {
    let leaning = "fix: lost cents\n\nThese two cases must be rounded, because banks differ.";
    let repo = shop()
        .rework(40, "audit", &format!("fix: wrong totals\n\n{CACHE}"))
        .rework(30, "audit", "wip")
        .rework(20, "settle", leaning)
        .rework(10, "refund", "fix: refunds are paid twice");
    let text = repo.text(&["lore", "pay"]);
    assert!(
        text.starts_with("No findings worth pasting in 4 commits") && text.contains("--limit 0"),
        "{text}"
    );
    let all = &repo.json(&["lore", "pay", "--limit=0"])["findings"];
    assert_eq!(column(all, "confidence"), ["low"; 3]);
    let text = repo.text(&["lore", "pay", "--limit=0"]);
    assert!(text.contains("| Fixed: refunds are paid twice |"), "{text}");
}

#[test]
fn a_sentence_that_needs_the_rest_of_its_message_is_not_listed() {
    let sentences = [
        "Orders absent from that set must never reach the bank's ledger.",
        "The settler must clear the flag before every payment reaches the bank.",
        "By default it must round whole baskets for every bank's ledger.",
        "At that point, the ledger was still closed, causing every payment to fail.",
        "The check of whole baskets was missed in 581cf2267, causing every payment to fail.",
        "SEGV on address 0x7d8ff7de5f7f, the signal is caused by a wrong memory access.",
        "To avoid rounding whole baskets twice; banks must get exact cents.",
        "Banks must get exact cents, and this approach keeps every basket whole.",
    ];
    let mut repo = shop();
    for (day, sentence) in (1..20).rev().zip(sentences) {
        repo = repo.rework(day, "settle", &format!("fix: bad sums\n\n{sentence}"));
        assert_eq!(repo.findings(&["--since", "HEAD~1"]), [""; 0]);
    }
    let named = "The settler must clear the flag `is_open` before a payment reaches the bank.";
    let repo = repo.rework(2, "settle", &format!("fix: bad sums\n\n{named}"));
    assert_eq!(repo.findings(&["--since", "HEAD~1"]), [named]);
}

#[test]
fn a_commit_that_is_mostly_elsewhere_teaches_a_folder_only_what_it_names_there() {
    let rule = "Banks must get exact cents from every basket.";
    for (subject, listed) in [("fix: bad sums", 0), ("fix: bad sums in settle", 1)] {
        let mut repo = Repo::new();
        for (day, message) in [
            (400, "Start".to_owned()),
            (9, format!("{subject}\n\n{rule}")),
        ] {
            let text = function("settle", day);
            let files = ["pay/a.py", "web/b.py", "web/c.py"].map(|path| (path, text.as_str()));
            repo = repo.commit_files(days_ago(day.into()), &message, &files);
        }
        assert_eq!(repo.findings(&[]).len(), listed, "{subject}");
    }
}

#[test]
fn a_rollback_in_the_product_is_no_revert() {
    let message = format!("fix: rollback the lock on errors\n\n{CACHE}");
    let found = shop().rework(9, "settle", &message).json(&["lore", "pay"]);
    assert_eq!(column(&found["findings"], "section"), ["pitfalls"]);
}

#[test]
fn pipes_backticks_and_html_leave_the_table_whole() {
    let body = "The `a | b` form must not pass `settle()` or <script>alert(1)</script>, because \\| and\n\x1b[2J end a cell.";
    let text = shop()
        .rework(9, "settle", &format!("fix: crash on | and `\n\n{body}"))
        .text(&["lore", "pay"]);
    let row = text.lines().last().unwrap();
    assert_eq!(
        row.replace("\\\\", "")
            .replace("\\|", "")
            .matches('|')
            .count(),
        5,
        "{row}"
    );
    assert!(
        row.contains("`settle()`") && row.contains("\\<script\\>") && !row.contains('\x1b'),
        "{row}"
    );
    assert_eq!(row.replace("\\`", "").matches('`').count() % 2, 0);
}

#[cfg(unix)]
#[test]
fn prs_reads_descriptions_through_gh_and_says_when_it_cannot() {
    use std::os::unix::fs::PermissionsExt;

    let repo = shop().rework(9, "settle", "fix: totals drift apart (#7)");
    let with_gh = |script: &str| {
        let gh = repo.beside("gh");
        std::fs::write(&gh, format!("#!/bin/sh\n{script}\n")).unwrap();
        std::fs::set_permissions(&gh, std::fs::Permissions::from_mode(0o755)).unwrap();
        let output = repo
            .fixlens(&["lore", "pay", "--prs", "--limit=0"])
            .env("PATH", gh.parent().unwrap())
            .output()
            .unwrap();
        String::from_utf8(output.stdout).unwrap()
    };
    assert!(
        with_gh(&format!(
            r#"echo '{{"title": "Fix totals", "body": "{CACHE}"}}'"#
        ))
        .contains(CACHE)
    );
    let text = with_gh("exit 4");
    assert!(
        text.contains("totals drift apart") && text.contains("gh is not logged in"),
        "{text}"
    );
}
