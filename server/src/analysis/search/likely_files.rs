//! Ranks today's files: by the stack trace, by their own words, and by the fixes that are like the
//! query. The weights were chosen with `benches/search`.

use super::corpus::SearchCorpus;
use super::query::SearchQuery;
use super::relevance::{DocumentWeight, Relevance, best_score};

/// For a file's name, its folder and its text.
pub(super) const FILE_DOCUMENTS: [DocumentWeight; 3] = [
    DocumentWeight {
        occurrence: 6.0,
        length_penalty: 0.5,
        share: 1.0,
    },
    DocumentWeight {
        occurrence: 4.0,
        length_penalty: 0.3,
        share: 1.0,
    },
    DocumentWeight {
        occurrence: 0.5,
        length_penalty: 0.5,
        share: 0.5,
    },
];

/// The file whose own words match best has 1. Beside that, the innermost frame's file has this,
/// which is more than words can make up for.
const FRAME_SCORE: f64 = 5.0;
/// What the file with the most similar fixes has.
const SIMILAR_FIXES_SCORE: f64 = 0.4;
/// A fix's score is raised to this power, so that one close fix outweighs many distant ones.
const CLOSENESS_POWER: i32 = 3;

pub(super) struct RankedFile {
    /// A position in the corpus's files.
    pub file: usize,
    pub is_in_trace: bool,
    pub score: f64,
}

/// How well the words of a query match each fix and each file of the corpus.
pub(super) struct CorpusRelevance {
    pub fixes: Vec<Relevance>,
    pub files: Vec<Relevance>,
}

/// Every file for which the query speaks at all, the best first.
pub(super) fn rank_files(
    corpus: &SearchCorpus,
    query: &SearchQuery,
    relevance: &CorpusRelevance,
) -> Vec<RankedFile> {
    let mut by_frames = vec![0.0; corpus.files.len()];
    for place in &query.places {
        by_frames[place.file] = place.weight.max(by_frames[place.file]);
    }
    let by_fixes = score_by_fixes(corpus, &relevance.fixes);
    let best_by_fixes = by_fixes.iter().copied().fold(f64::MIN_POSITIVE, f64::max);
    let best_by_words = best_score(&relevance.files);

    let mut ranked = Vec::new();
    for (file, by_words) in relevance.files.iter().enumerate() {
        let score = FRAME_SCORE * by_frames[file]
            + by_words.score / best_by_words
            + SIMILAR_FIXES_SCORE * (by_fixes[file] / best_by_fixes).sqrt();
        if score > 0.0 {
            ranked.push(RankedFile {
                file,
                is_in_trace: by_frames[file] > 0.0,
                score,
            });
        }
    }
    ranked.sort_by(|one, other| other.score.total_cmp(&one.score));
    ranked
}

/// Each fix shares out its closeness to the query among its files.
fn score_by_fixes(corpus: &SearchCorpus, of_fixes: &[Relevance]) -> Vec<f64> {
    let mut scores = vec![0.0; corpus.files.len()];
    let best_fix = best_score(of_fixes);
    for (fix, relevance) in corpus.fixes.iter().zip(of_fixes) {
        let closeness = (relevance.score / best_fix).powi(CLOSENESS_POWER);
        for file in &fix.files {
            scores[*file] += closeness / fix.files.len() as f64;
        }
    }
    scores
}
