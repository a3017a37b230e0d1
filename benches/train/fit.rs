//! Logistic regression whose weights are pulled towards their priors rather than towards zero.

use fixlens::message::model::Input;

const PASSES: usize = 60;

pub struct Example {
    pub inputs: Vec<Input>,
    pub is_fix: bool,
    pub weight: f32,
}

pub fn score(inputs: &[Input], weights: &[f32]) -> f32 {
    inputs
        .iter()
        .map(|(index, value)| weights[*index] * value)
        .sum()
}

/// Minimises log loss plus `pull / 2` times the squared distance from `priors`, by Newton steps on one weight at a time.
pub fn fit(examples: &[Example], priors: &[f32], pull: f32) -> Vec<f32> {
    let mut columns = vec![Vec::new(); priors.len()];
    for (row, example) in examples.iter().enumerate() {
        example
            .inputs
            .iter()
            .for_each(|(index, value)| columns[*index].push((row, *value)));
    }
    let mut weights = priors.to_vec();
    let mut scores: Vec<f32> = examples
        .iter()
        .map(|each| score(&each.inputs, &weights))
        .collect();
    for _ in 0..PASSES {
        for (index, column) in columns.iter().enumerate() {
            let (mut slope, mut curve) = (pull * (weights[index] - priors[index]), pull);
            for (row, value) in column {
                let Example { is_fix, weight, .. } = examples[*row];
                let chance = 1.0 / (1.0 + (-scores[*row]).exp());
                slope += weight * value * (chance - f32::from(is_fix));
                curve += weight * value * value * chance * (1.0 - chance);
            }
            let step = (-slope / curve).clamp(-1.0, 1.0);
            weights[index] += step;
            column
                .iter()
                .for_each(|(row, value)| scores[*row] += step * value);
        }
    }
    weights
}
