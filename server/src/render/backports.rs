//! The answer of `backports`, for a terminal.

use super::layout::{
    MORE_TO_LIST, day_of, optional_line, paragraphs, printable_line, short_hashes,
};
use crate::analysis::backports::{BackportsAnswer, EarlierCommit, MissingFix};
use crate::model::text::count;

/// A line names this many files, and counts the others.
const MAX_PATHS: usize = 3;

pub fn text(answer: &BackportsAnswer) -> String {
    let mut follow_ups = String::new();
    let mut others = String::new();
    for fix in &answer.fixes {
        if fix.follow_up_to.is_empty() {
            others += &entry(fix);
        } else {
            follow_ups += &entry(fix);
        }
    }
    if !follow_ups.is_empty() {
        follow_ups.insert_str(0, "Follow-ups to what the branch has taken:\n");
        if !others.is_empty() {
            others.insert_str(0, "Other fixes:\n");
        }
    }
    let mut footer = optional_line(answer.note.as_deref());
    if answer.truncated {
        footer.insert_str(0, &printable_line(MORE_TO_LIST));
    }
    paragraphs(&[summary(answer), follow_ups, others, footer])
}

fn summary(answer: &BackportsAnswer) -> String {
    if answer.fixes_since == 0 {
        return String::new();
    }
    let lacking = printable_line(&format!(
        "{} lacks {} of the {} made since it parted on {} ({}).",
        answer.branch,
        answer.total,
        count(answer.fixes_since, "fix"),
        day_of(&answer.merge_base_date),
        answer.merge_base.short(),
    ));
    format!(
        "{lacking}Already there: {}. Fixes to code that it does not have: {}.\n",
        answer.present, answer.not_applicable
    )
}

fn entry(fix: &MissingFix) -> String {
    let mut details = vec![format!("{}; {}", files(fix), outcome(fix))];
    if fix.commits.len() > 1 {
        details.push(format!("commits: {}", short_hashes(&fix.commits)));
    }
    if fix.partly_present {
        details.push("the branch has a part of it".to_owned());
    }
    for earlier in &fix.follow_up_to {
        details.push(format!("follow-up to {}", citation(earlier)));
    }
    for earlier in &fix.builds_on {
        details.push(format!("builds on the missing {}", citation(earlier)));
    }
    let day = day_of(&fix.date);
    let mut text = printable_line(&format!("{}  {day}  {}", fix.commit.short(), fix.subject));
    for detail in details {
        text += &printable_line(&format!("    {detail}"));
    }
    text
}

fn files(fix: &MissingFix) -> String {
    let mut elsewhere = fix.branch_paths.clone();
    elsewhere.retain(|path| !fix.paths.contains(path));
    let paths = path_list(&fix.paths);
    if elsewhere.is_empty() {
        return paths;
    }
    format!("{paths} (on the branch: {})", path_list(&elsewhere))
}

fn outcome(fix: &MissingFix) -> String {
    if fix.applies {
        return "applies as it is".to_owned();
    }
    if fix.conflicts.is_empty() {
        return "not tried, since one of its commits cannot be read".to_owned();
    }
    format!("conflicts in {}", path_list(&fix.conflicts))
}

fn path_list(paths: &[String]) -> String {
    if paths.len() <= MAX_PATHS {
        return paths.join(", ");
    }
    let more = paths.len() - MAX_PATHS;
    format!("{} and {more} more", paths[..MAX_PATHS].join(", "))
}

fn citation(earlier: &EarlierCommit) -> String {
    format!("{} \"{}\"", earlier.commit.short(), earlier.subject)
}
