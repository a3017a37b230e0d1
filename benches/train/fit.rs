//! Logistic regression whose weights are pulled towards their priors rather than towards zero.

use fixlens::message::scoring::ModelInput;

/// How often every weight is stepped.
const PASSES: usize = 60;
/// A Newton step overshoots where the loss is flat, so none may be longer than this.
const MAX_STEP: f32 = 1.0;

pub struct Example {
    pub inputs: Vec<ModelInput>,
    pub is_fix: bool,
    /// How much the example counts in the loss.
    pub importance: f32,
}

/// An example that has an input for some parameter.
#[derive(Clone)]
struct Occurrence {
    example: usize,
    value: f32,
}

/// Minimises the log loss plus `pull / 2` times the squared distance from `priors`, by Newton steps
/// on one weight at a time.
pub fn fit(examples: &[Example], priors: &[f32], pull: f32) -> Vec<f32> {
    let occurrences_by_parameter = occurrences(examples, priors.len());
    let mut weights = priors.to_vec();
    let mut scores: Vec<f32> = examples
        .iter()
        .map(|example| score(&example.inputs, &weights))
        .collect();

    for _ in 0..PASSES {
        for (parameter, occurrences) in occurrences_by_parameter.iter().enumerate() {
            let mut slope = pull * (weights[parameter] - priors[parameter]);
            let mut curvature = pull;
            for occurrence in occurrences {
                let example = &examples[occurrence.example];
                let value = occurrence.value;
                let chance = 1.0 / (1.0 + (-scores[occurrence.example]).exp());
                slope += example.importance * value * (chance - f32::from(example.is_fix));
                curvature += example.importance * value * value * chance * (1.0 - chance);
            }

            let step = (-slope / curvature).clamp(-MAX_STEP, MAX_STEP);
            weights[parameter] += step;
            for occurrence in occurrences {
                scores[occurrence.example] += step * occurrence.value;
            }
        }
    }
    weights
}

fn occurrences(examples: &[Example], parameter_count: usize) -> Vec<Vec<Occurrence>> {
    let mut by_parameter = vec![Vec::new(); parameter_count];
    for (index, example) in examples.iter().enumerate() {
        for input in &example.inputs {
            by_parameter[input.parameter].push(Occurrence {
                example: index,
                value: input.value,
            });
        }
    }
    by_parameter
}

pub fn score(inputs: &[ModelInput], weights: &[f32]) -> f32 {
    inputs
        .iter()
        .map(|input| weights[input.parameter] * input.value)
        .sum()
}
