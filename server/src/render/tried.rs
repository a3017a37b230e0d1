//! What a rule for ast-grep would have caught and what it flags today, for a terminal.

use super::layout::{day_of, last_window, list_footer, paragraphs, printable_line};
use crate::model::Clock;
use crate::model::text::{count, percent};
use crate::patterns::{TriedAnswer, TriedRule};

pub fn text(answer: &TriedAnswer, clock: &Clock) -> String {
    let tried = &answer.tried;
    paragraphs(&[
        introduction(answer, clock),
        caught_fixes(tried),
        todays_hits(tried),
        list_footer(&answer.frame, tried.hits.len() < tried.hit_count),
    ])
}

fn introduction(answer: &TriedAnswer, clock: &Clock) -> String {
    let mut rule = answer.tried.ids.join(", ");
    if rule.is_empty() {
        rule = "the rule".to_owned();
    }
    let mut fixes = count(answer.fixes, "fix");
    if answer.analyzed < answer.fixes {
        fixes = format!("the newest {} of {fixes}", answer.analyzed);
    }
    printable_line(&format!(
        "Tried {rule} on {fixes} of {}; it applies to the files of {}.",
        last_window(clock),
        answer.tried.applicable
    ))
}

fn caught_fixes(tried: &TriedRule) -> String {
    let mut text = format!("Would have caught {}\n", count(tried.caught.len(), "fix"));
    for fix in &tried.caught {
        let day = day_of(&fix.date);
        text += &printable_line(&format!("  {}  {day}  {}", fix.commit.short(), fix.subject));
    }
    if let Some(share) = tried.still_flagged_share {
        text += &format!(
            "Still flags {} of {} ({})\n",
            tried.flagged_after,
            count(tried.flagged, "repaired version"),
            percent(share)
        );
    }
    text
}

fn todays_hits(tried: &TriedRule) -> String {
    let mut text = format!(
        "Flags {} today, in {} searched\n",
        count(tried.hit_count, "place"),
        count(tried.files, "file")
    );
    for hit in &tried.hits {
        text += &printable_line(&format!("  {}:{}  {}", hit.path, hit.line, hit.text));
    }
    text
}
