//! Ranks the fixes by their words, and by the frames of the stack trace that they touched.

use super::corpus::{SearchCorpus, SearchedFix};
use super::query::SearchQuery;
use super::relevance::{DocumentWeight, Relevance, best_score};

/// For a fix's subjects, its bodies, the names of what it fixed, and its diff.
pub(super) const FIX_DOCUMENTS: [DocumentWeight; 4] = [
    DocumentWeight {
        occurrence: 3.0,
        length_penalty: 0.5,
        share: 1.0,
    },
    DocumentWeight {
        occurrence: 0.7,
        length_penalty: 0.4,
        share: 0.8,
    },
    DocumentWeight {
        occurrence: 1.0,
        length_penalty: 0.6,
        share: 1.0,
    },
    DocumentWeight {
        occurrence: 0.3,
        length_penalty: 0.75,
        share: 0.5,
    },
];

/// What a fix to the innermost frame's function gains, where the best match of words has 1.
const FRAME_FUNCTION_SCORE: f64 = 1.0;
/// The same for a fix elsewhere in that frame's file.
const FRAME_FILE_SCORE: f64 = 0.3;
/// A fix that scores less than this share of the best is not worth reading.
const MIN_SHARE_OF_BEST: f64 = 0.25;

pub(super) struct RankedFix {
    /// A position in the corpus's fixes.
    pub fix: usize,
    /// It changed a file of the stack trace, and has nothing else in common with the query.
    pub shares_only_a_file: bool,
    score: f64,
}

/// The similar fixes among those that are wanted, the best first and then the newest.
pub(super) fn rank_fixes(
    corpus: &SearchCorpus,
    query: &SearchQuery,
    relevance: &[Relevance],
    is_wanted: impl Fn(&SearchedFix) -> bool,
) -> Vec<RankedFix> {
    let best_by_words = best_score(relevance);
    let mut ranked = Vec::new();
    for (position, fix) in corpus.fixes.iter().enumerate() {
        let by_words = &relevance[position];
        let by_frames = score_by_frames(fix, query);
        if (by_words.is_similar() || by_frames > 0.0) && is_wanted(fix) {
            let mut score = by_words.score / best_by_words;
            if !query.places.is_empty() {
                // The best match of a trace's few stock words may be a poor one. It must not
                // outrank the fixes to the trace's places.
                score *= by_words.shared.min(1.0);
            }
            ranked.push(RankedFix {
                fix: position,
                shares_only_a_file: !by_words.is_similar() && !changed_a_frame(fix, query),
                score: score + by_frames,
            });
        }
    }
    ranked.sort_by(|one, other| other.score.total_cmp(&one.score));
    if let Some(best) = ranked.first() {
        let least = MIN_SHARE_OF_BEST * best.score;
        ranked.retain(|fix| fix.score >= least);
    }
    ranked
}

fn changed_a_frame(fix: &SearchedFix, query: &SearchQuery) -> bool {
    let mut functions = query.places.iter().flat_map(|place| &place.functions);
    functions.any(|function| fix.functions.contains(function))
}

/// Only the best frame counts, or a wide fix would win by touching many.
fn score_by_frames(fix: &SearchedFix, query: &SearchQuery) -> f64 {
    let mut best: f64 = 0.0;
    for place in &query.places {
        if place.functions.iter().any(|at| fix.functions.contains(at)) {
            best = best.max(FRAME_FUNCTION_SCORE * place.weight);
        } else if fix.files.contains(&place.file) {
            best = best.max(FRAME_FILE_SCORE * place.weight);
        }
    }
    best
}
