//! Says how `risk` did against the best of the other rankings.

use super::rankings::RankingResult;
use crate::model::text::percent;

/// The sentence gives whole percentages, so shares within half a point of each other are level.
const MIN_LEAD: f64 = 0.005;

/// Picks the share of a result that is being compared.
type PickShare = fn(&RankingResult) -> Option<f64>;

/// A sentence on files and one on functions, where each had later fixes. `risk` is the first of the
/// `results`.
pub fn summary(results: &[RankingResult]) -> Option<String> {
    let on_files = compare(results, "10% of files", |result| result.top_files);
    let on_functions = compare(results, "20% of function lines", |result| {
        result.top_function_lines
    });
    match (on_files, on_functions) {
        (Some(first), Some(second)) => Some(format!("{first} {second}")),
        (Some(only), None) | (None, Some(only)) => Some(only),
        (None, None) => None,
    }
}

fn compare(results: &[RankingResult], top: &str, share_of: PickShare) -> Option<String> {
    let (risk, others) = results.split_first()?;
    let rival = best(others, share_of)?;
    let risk_share = share_of(risk)?;
    let rival_share = share_of(rival)?;

    let lead = risk_share - rival_share;
    let relation = if lead >= MIN_LEAD {
        "ahead of the next best,"
    } else if lead < -MIN_LEAD {
        "behind"
    } else {
        "level with"
    };
    Some(format!(
        "In the top {top}, risk holds {}, {relation} {} alone ({}).",
        percent(risk_share),
        rival.name,
        percent(rival_share)
    ))
}

/// The result with the highest share. The first wins a tie.
fn best(results: &[RankingResult], share_of: PickShare) -> Option<&RankingResult> {
    let mut best = results.first()?;
    for result in results {
        if share_of(result) > share_of(best) {
            best = result;
        }
    }
    Some(best)
}
