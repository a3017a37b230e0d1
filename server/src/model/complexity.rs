//! How long and how tangled code is: an estimate from its syntax.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::symbol::Symbol;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Complexity {
    /// One more than the number of branches.
    pub cyclomatic: u32,
    pub statements: u32,
    /// The deepest level of branches, loops and closures.
    pub nesting: u32,
}

impl Complexity {
    /// Code without a statement or a branch.
    pub const STRAIGHT: Complexity = Complexity {
        cyclomatic: 1,
        statements: 0,
        nesting: 0,
    };

    /// The complexity of two pieces of code, one after the other.
    pub fn with(self, other: Complexity) -> Complexity {
        Complexity {
            cyclomatic: self.cyclomatic + other.cyclomatic - 1,
            statements: self.statements + other.statements,
            nesting: self.nesting.max(other.nesting),
        }
    }
}

/// A symbol's own code: the symbols nested in it are left out.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct MeasuredSymbol {
    pub symbol: Symbol,
    pub lines: u32,
    pub complexity: Complexity,
}

/// A file's product code: the tests inside it are left out.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct FileMeasures {
    pub lines: u32,
    pub complexity: Complexity,
    pub symbols: Vec<MeasuredSymbol>,
}
