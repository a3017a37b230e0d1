//! Decides whether one candidate is proposed, and writes the proposal.
//!
//! A *candidate* is a rule that was tried on past fixes: either a check from the built-in
//! catalogue, or one learned from an edit that several fixes made. It *caught* a fix if the fix
//! took away something that it flags, and it is *quiet* on code in which it flags little.
//!
//! A candidate must have caught enough fixes, must not be in place already, and must be quiet both
//! on the repaired code and on today's. It is proposed as a rule of the project's linter if there
//! is one, and otherwise as a rule file for ast-grep.

use schemars::JsonSchema;
use serde::Serialize;

use super::candidate::CandidateRule;
use super::catalogue::StaticCheck;
use super::cause::CauseClass;
use super::current_code::{CodeQuery, CurrentCode, FlaggedLine};
use super::rule_file::{self, rule_id};
use super::settings::{self, CheckState, LinterRule, SettingsFiles};
use super::study::FixStudy;
use crate::model::{Id, text};

/// The share of repaired versions that a rule may still flag. One that flags the repaired code as
/// well is not about the fault.
const MAX_STILL_FLAGGED_SHARE: f64 = 0.2;
/// How many hits of a catalogue's check are listed. Its linter or rule file finds the rest.
const SAMPLE_HITS: usize = 10;

pub(super) enum VettingOutcome {
    Proposed(Box<Proposal>),
    Dropped(DroppedCheck),
    /// Too few fixes speak for the rule, or there is no way to run it in this project.
    NotListed,
}

#[derive(Debug, Serialize, JsonSchema)]
pub struct Proposal {
    pub kind: ProposalKind,
    pub tool: &'static str,
    pub rule: String,
    pub class: CauseClass,
    /// What it flags.
    pub description: String,
    /// The fixes whose fault it flags.
    pub fixes: Vec<Id>,
    /// How many fixes it was tried on, and in how many it still flags the repaired functions.
    pub tried: usize,
    pub flagged_after: usize,
    /// Places in today's product code.
    pub hits: usize,
    /// Some of them; for a check learned from repeated edits, all.
    pub sample: Vec<FlaggedLine>,
    /// The file to change or create, and the lines for it.
    pub file: String,
    pub add: String,
    pub note: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[schemars(rename = "Kind")]
pub enum ProposalKind {
    /// A rule of a linter or compiler that the project uses.
    Linter,
    /// A query for ast-grep.
    Structural,
}

#[derive(Debug, Serialize, JsonSchema)]
#[schemars(rename = "Dropped")]
pub struct DroppedCheck {
    pub rule: String,
    pub fixes: Vec<Id>,
    pub why: String,
    /// The project has this check already.
    pub in_place: bool,
}

/// How a project would switch a check on.
struct AdoptionSteps {
    kind: ProposalKind,
    tool: &'static str,
    file: String,
    add: String,
    note: String,
}

enum WhyDropped {
    /// The sentence says where the project has the check.
    InPlace(String),
    /// The sentence says why the check would not help.
    Unhelpful(String),
}

pub(super) fn vet(
    candidate: &CandidateRule<'_>,
    studies: &[FixStudy],
    current_code: &CurrentCode<'_>,
    max_hits: usize,
) -> VettingOutcome {
    // A linter's rule costs one line of settings, so one severe fix is enough for it.
    let caught_enough = candidate.caught_enough(studies);
    if !caught_enough && !candidate.caught_a_severe_fix() {
        return VettingOutcome::NotListed;
    }
    let linter_rule = find_linter_rule(candidate, current_code);
    // Some checks are tried with names gathered from the repository, such as all functions that
    // are awaited somewhere. Those cannot be written into a rule file, so the linter is needed.
    let needs_linter = candidate
        .check()
        .is_some_and(StaticCheck::needs_known_names);
    if linter_rule.is_none() && (!caught_enough || needs_linter) {
        return VettingOutcome::NotListed;
    }

    let title = match &linter_rule {
        Some(rule) => rule.title.clone(),
        None => rule_id(&candidate.name()),
    };
    if let Some(rule) = &linter_rule
        && rule.setting.state == CheckState::On
    {
        let why = format!("it is already on, in {}", rule.setting.file);
        return dropped(candidate, title, WhyDropped::InPlace(why));
    }
    let query = candidate.query(current_code);
    let hits = match hits_if_quiet(candidate, &query, current_code, max_hits) {
        Ok(hits) => hits,
        Err(reason) => return dropped(candidate, title, reason),
    };

    if let Some(rule) = linter_rule {
        return proposed(candidate, title, hits, steps_for_linter(rule));
    }
    let Some(steps) = steps_for_rule_file(candidate, &query, &hits) else {
        return VettingOutcome::NotListed;
    };
    if current_code.files().read(&steps.file).is_some() {
        let why = format!("it is already there, in {}", steps.file);
        return dropped(candidate, title, WhyDropped::InPlace(why));
    }
    proposed(candidate, title, hits, steps)
}

/// The candidate as a rule of a linter that the project uses, by the settings that apply to the
/// newest file that it was tried on.
fn find_linter_rule(
    candidate: &CandidateRule<'_>,
    current_code: &CurrentCode<'_>,
) -> Option<LinterRule> {
    let check = candidate.check()?;
    let files = SettingsFiles::for_source(candidate.paths().first()?, current_code.files());
    settings::linter_rule(&files, check)
}

/// The places that the rule flags today, unless it is too noisy or has nothing left to guard.
fn hits_if_quiet(
    candidate: &CandidateRule<'_>,
    query: &CodeQuery<'_>,
    current_code: &CurrentCode<'_>,
    max_hits: usize,
) -> Result<Vec<FlaggedLine>, WhyDropped> {
    let tried = candidate.fixes_tried();
    let still_flagged = candidate.fixes_still_flagged();
    if still_flagged as f64 > MAX_STILL_FLAGGED_SHARE * tried as f64 {
        let versions = text::count(tried, "repaired version");
        let why = format!("it still flags {still_flagged} of {versions}");
        return Err(WhyDropped::Unhelpful(why));
    }
    let hits = current_code.search(query, max_hits);
    if hits.len() > max_hits {
        let why = format!("it flags over {max_hits} places in today's code, too many to review");
        return Err(WhyDropped::Unhelpful(why));
    }
    let is_learned = candidate.check().is_none();
    if is_learned && hits.is_empty() && !current_code.holds_needle(query) {
        let why = format!("today's code no longer calls `{}`", query.names.call);
        return Err(WhyDropped::Unhelpful(why));
    }
    Ok(hits)
}

fn steps_for_linter(rule: LinterRule) -> AdoptionSteps {
    let mut note = String::new();
    if rule.setting.state == CheckState::Unknown {
        note += "Only running the linter would tell whether the rule is on already. ";
    }
    note += "Tried as a query that imitates the rule; the linter's own hits can differ.";
    AdoptionSteps {
        kind: ProposalKind::Linter,
        tool: rule.tool,
        file: rule.addition.file,
        add: rule.addition.lines,
        note,
    }
}

/// `None` if the rule cannot be written for any language of the fixes and the hits.
fn steps_for_rule_file(
    candidate: &CandidateRule<'_>,
    query: &CodeQuery<'_>,
    hits: &[FlaggedLine],
) -> Option<AdoptionSteps> {
    let mut paths = candidate.paths();
    paths.extend(hits.iter().map(|hit| hit.path.as_str()));
    let id = rule_id(&candidate.name());
    let yaml = rule_file::write(&id, &candidate.description(), query, &paths)?;

    let file = format!("rules/{id}.yml");
    let mut note = format!("Run it with `ast-grep scan --rule {file}`.");
    if let Some(check) = candidate.check()
        && check.linter.is_some()
    {
        note += &format!(" {} does the same.", check.title());
    }
    Some(AdoptionSteps {
        kind: ProposalKind::Structural,
        tool: "ast-grep",
        file,
        add: yaml,
        note,
    })
}

fn dropped(candidate: &CandidateRule<'_>, title: String, reason: WhyDropped) -> VettingOutcome {
    let in_place = matches!(reason, WhyDropped::InPlace(_));
    let (WhyDropped::InPlace(why) | WhyDropped::Unhelpful(why)) = reason;
    VettingOutcome::Dropped(DroppedCheck {
        rule: title,
        fixes: candidate.caught_commits(),
        why,
        in_place,
    })
}

fn proposed(
    candidate: &CandidateRule<'_>,
    title: String,
    mut hits: Vec<FlaggedLine>,
    steps: AdoptionSteps,
) -> VettingOutcome {
    let hit_count = hits.len();
    // Each hit of a learned rule may be one more case of the bug, so all of them are listed.
    if candidate.check().is_some() {
        hits.truncate(SAMPLE_HITS);
    }
    VettingOutcome::Proposed(Box::new(Proposal {
        kind: steps.kind,
        tool: steps.tool,
        rule: title,
        class: candidate.class(),
        description: candidate.description(),
        fixes: candidate.caught_commits(),
        tried: candidate.fixes_tried(),
        flagged_after: candidate.fixes_still_flagged(),
        hits: hit_count,
        sample: hits,
        file: steps.file,
        add: steps.add,
        note: steps.note,
    }))
}
