//! A prompt for each workflow of the ranking tools: fixlens supplies the evidence, the agent the judgement.

use rmcp::handler::server::wrapper::Parameters;
use rmcp::model::{PromptMessage, Role};
use rmcp::{prompt, prompt_router};
use schemars::JsonSchema;
use serde::Deserialize;

use super::Server;
use crate::model::text::plain;

#[derive(Deserialize, JsonSchema)]
struct Place {
    /// A file or folder. Default: the whole repository.
    path: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
struct Bug {
    /// What goes wrong.
    symptom: Option<String>,
    /// The files that are involved, separated by commas.
    files: Option<String>,
}

fn ask(task: &str, given: &[(&str, &Option<String>)]) -> Vec<PromptMessage> {
    let stated = given
        .iter()
        .filter_map(|(name, value)| Some(format!("\n{name}: {}", plain(value.as_ref()?))));
    let rule =
        "Cite the commits that you read. Never name a commit or a person as the cause of a bug.";
    vec![PromptMessage::new_text(
        Role::User,
        format!("{task}\n\n{rule}{}", stated.collect::<String>()),
    )]
}

impl Place {
    fn ask(&self, task: &str) -> Vec<PromptMessage> {
        ask(task, &[("Pass this path to each tool", &self.path)])
    }
}

#[prompt_router(router = "ranking_prompts", vis = "pub(super)")]
impl Server {
    /// Choose what to review, test or refactor first.
    #[prompt]
    fn find_where_bugs_live(&self, Parameters(place): Parameters<Place>) -> Vec<PromptMessage> {
        place.ask(
            "Call where_bugs_live, and backtest to learn how far its order holds in this repository. For the top five \
             entries, read the code and call get_fix_history. Say of each what keeps going wrong, and the one test or \
             refactoring that would help most. Drop an entry whose fixes have nothing in common, and say why.",
        )
    }

    /// Tell code that keeps breaking from code that is only being worked on.
    #[prompt]
    fn review_churn(&self, Parameters(place): Parameters<Place>) -> Vec<PromptMessage> {
        place.ask(
            "Call churn_hotspots. Compare each entry's changes with its fixes, and read its recent commits. Sort the \
             entries into new work, registries that every feature must touch, and rework. Propose a change only for rework.",
        )
    }

    /// Find the complex functions that are worth simplifying.
    #[prompt]
    fn review_complexity(&self, Parameters(place): Parameters<Place>) -> Vec<PromptMessage> {
        place.ask(
            "Call analyze_hotspots. Its numbers are estimates from syntax, and a long flat switch scores high while being \
             easy to read, so read each function. Propose a simplification only where the code is hard to follow and \
             also changes or gets fixed.",
        )
    }

    /// Explain what changes together, and whether it should.
    #[prompt]
    fn review_coupling(&self, Parameters(place): Parameters<Place>) -> Vec<PromptMessage> {
        place.ask(
            "Call co_change_clusters, by symbol and by file. Read each cluster's members and say what ties them: an \
             interface and its implementation, duplicated logic, or a rule that lives in several places. For the last \
             two, propose where the one copy should live.",
        )
    }

    /// Find the code that too few people know.
    #[prompt]
    fn review_ownership(&self, Parameters(place): Parameters<Place>) -> Vec<PromptMessage> {
        place.ask(
            "Call ownership_map. List the important code with bus factor 1, first that whose main author is no longer \
             active. Propose documentation, tests or a second reviewer for each. Do not judge or compare people.",
        )
    }

    /// Decide which systems are fragile and which only busy.
    #[prompt]
    fn review_systems(&self, Parameters(place): Parameters<Place>) -> Vec<PromptMessage> {
        let task = "Call systems. Each verdict is a lead: read the fixes that it lists, with get_pull_request or `git show`. \
             Confirm a system as fragile only if its fixes share a cause or undo each other; name that cause and what \
             would remove it. Say which verdicts did not hold.";
        ask(task, &[("Look most closely at", &place.path)])
    }

    /// Look for a bug's origin among recent changes, and for the same bug elsewhere.
    #[prompt]
    fn investigate_bug(&self, Parameters(bug): Parameters<Bug>) -> Vec<PromptMessage> {
        let task = "Find the files involved in the bug, and call systems with them as `focus` and a few words of the symptom \
             as `keywords`. The regression candidates are unranked: read their diffs with get_pull_request or `git show`, \
             and test any suspicion. Then read the system's fixes and the keyword matches: has this been fixed before, \
             and where else could it occur?";
        ask(task, &[("Symptom", &bug.symptom), ("Files", &bug.files)])
    }
}
