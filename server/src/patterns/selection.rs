//! Picks the few checks worth adding, so that no two are proposed for the same fixes.

use std::collections::BTreeSet;

use super::candidate::CandidateRule;
use super::current_code::CurrentCode;
use super::study::FixStudy;
use super::vetting::{DroppedCheck, Proposal, VettingOutcome, vet};
use crate::model::Id;

/// Each check is a burden on everyone who works on the project, so few are proposed at a time.
const MAX_PROPOSALS: usize = 2;
/// Bounds the list of dropped checks, and with it the searches of today's code.
const MAX_DROPPED: usize = 12;

#[derive(Default)]
pub(super) struct CheckSelection {
    pub proposals: Vec<Proposal>,
    pub dropped: Vec<DroppedCheck>,
}

/// A check that flags more than `max_hits` places in today's code is dropped.
pub(super) fn select_checks(
    studies: &[FixStudy],
    current_code: &CurrentCode<'_>,
    max_hits: usize,
) -> CheckSelection {
    let mut selection = CheckSelection::default();
    // The fixes that a proposal, or a check that the project has already, would have caught.
    let mut covered = BTreeSet::new();
    for candidate in CandidateRule::gather(studies) {
        if selection.proposals.len() == MAX_PROPOSALS || selection.dropped.len() == MAX_DROPPED {
            break;
        }
        let fixes = candidate.caught_commits();
        if is_mostly_covered(&fixes, &covered) {
            continue;
        }
        match vet(&candidate, studies, current_code, max_hits) {
            VettingOutcome::Proposed(proposal) => {
                selection.proposals.push(*proposal);
                covered.extend(fixes);
            }
            VettingOutcome::Dropped(check) => {
                if check.in_place {
                    covered.extend(fixes);
                }
                if selection
                    .dropped
                    .iter()
                    .all(|other| other.rule != check.rule)
                {
                    selection.dropped.push(check);
                }
            }
            VettingOutcome::NotListed => {}
        }
    }
    selection
}

fn is_mostly_covered(fixes: &[Id], covered: &BTreeSet<Id>) -> bool {
    let covered_fixes = fixes.iter().filter(|fix| covered.contains(fix)).count();
    2 * covered_fixes > fixes.len()
}
