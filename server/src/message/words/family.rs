//! The families of cues, and what the cue tables say about each.
//!
//! A *cue* is a phrase or a property of a message that speaks for or against a fix.

use std::str::FromStr;
use std::sync::LazyLock;

use strum::{EnumString, IntoStaticStr, VariantArray};

/// The cue tables. The head of `wording.txt` describes their format.
pub const CUE_TABLES: [&str; 2] = [
    include_str!("../cues/verbs.txt"),
    include_str!("../cues/wording.txt"),
];

/// Phrases that mean the same to the classifier and share a weight.
///
/// There is one variant for each `@name` line of the cue tables, in the same order. That line
/// says in words what the family stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, EnumString, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "snake_case")]
pub enum CueFamily {
    // Verbs, from `verbs.txt`.
    FixVerb,
    CorrectVerb,
    ResolveVerb,
    PreventVerb,
    AvoidVerb,
    DoNotVerb,
    StopVerb,
    EnsureVerb,
    HandleVerb,
    RespectVerb,
    CheckVerb,
    EscapeVerb,
    SkipVerb,
    StateVerb,
    AdjustVerb,
    UseVerb,
    AllowVerb,
    UpdateVerb,
    RemoveVerb,
    AddVerb,
    FeatureVerb,
    RefactorVerb,
    SpeedVerb,
    DescribeVerb,
    BumpVerb,

    // Other phrases, from `wording.txt`.
    Neutral,
    Fix,
    FixThis,
    ClosesAsFixed,
    Closes,
    Bug,
    Regression,
    Crash,
    Panic,
    Leak,
    Memory,
    Hang,
    Security,
    FalseResult,
    Wrongly,
    NotWorking,
    Wrong,
    Harmed,
    Properly,
    Failure,
    Error,
    Problem,
    OddInput,
    Missing,
    Condition,
    Negation,
    DidNot,
    Should,
    Instead,
    Previously,
    Consequence,
    Possible,
    Report,
    Purpose,
    Misbehaves,
    Origin,
    Backported,
    However,
    AtRunTime,
    Limits,
    Standard,
    Heeds,
    Design,
    BetterMessage,
    Typo,
    Version,
    Lint,
    Compile,
    Docs,
    Tests,
    Warning,
    Types,
    Needless,
    Upkeep,
    Tidying,
    Unchanged,
    Groundwork,
    Speed,
    Feature,
    Review,

    // Properties of a message that the classifier marks itself. They have no phrases.
    TypedFix,
    TypedOther,
    TypedChore,
    OtherScope,
    IssuePrefix,
    IssueWithChange,
    BugNumber,
    Ticket,
    SymptomTitle,
    TicketStatement,
    VerbWithCase,
    OpensWithFault,
    ManyFaults,
    ChoreObject,
    GuardedDefect,
    Reporter,
    Blames,
    TickedFix,
    Terse,
    Detailed,
    CitesIssue,
    NamesCode,
    SeveralThings,
    CitesCommit,
    LongBody,
}

/// How the firm rules may use a family.
#[derive(Clone, Copy, Debug, PartialEq, Eq, EnumString)]
#[strum(serialize_all = "snake_case")]
pub enum CueRole {
    /// The family matches only where a subject or a sentence of the body starts.
    Verb,
    /// The family names wrong behaviour beyond doubt.
    Defect,
    /// The family names work that corrects no behaviour.
    Chore,
    /// The family only adds its weight.
    Hint,
    /// The family only hides a shorter phrase, as "crash reporter" hides "crash".
    Neutral,
}

impl CueFamily {
    /// The family that a line of a cue table opens, if it is an `@name` line.
    pub fn opened_by(line: &'static str) -> Option<CueFamily> {
        FamilyHeader::in_line(line).map(|header| header.family)
    }

    /// The name in the cue tables and in `weights.txt`.
    pub fn name(self) -> &'static str {
        self.into()
    }

    pub fn role(self) -> CueRole {
        self.header().role
    }

    /// The weight in a subject before training.
    pub fn subject_prior(self) -> f32 {
        self.header().subject_prior
    }

    /// The weight in a body before training.
    pub fn body_prior(self) -> f32 {
        self.header().body_prior
    }

    /// Completes "the subject …" or "the body …".
    pub fn description(self) -> &'static str {
        self.header().description
    }

    fn header(self) -> &'static FamilyHeader {
        &HEADERS[self as usize]
    }
}

/// The header of each family, in the order of the variants.
static HEADERS: LazyLock<Vec<FamilyHeader>> = LazyLock::new(|| {
    let lines = CUE_TABLES.iter().flat_map(|table| table.lines());
    let headers: Vec<FamilyHeader> = lines.filter_map(FamilyHeader::in_line).collect();
    let families: Vec<CueFamily> = headers.iter().map(|header| header.family).collect();
    assert_eq!(
        families,
        CueFamily::VARIANTS,
        "the cue tables and `CueFamily` must list the same families in the same order"
    );
    headers
});

/// A line such as `@crash defect 3.0 1.8 names a crash`.
struct FamilyHeader {
    family: CueFamily,
    role: CueRole,
    subject_prior: f32,
    body_prior: f32,
    description: &'static str,
}

impl FamilyHeader {
    /// Returns `None` for other lines of a cue table, and panics on a header that does not parse.
    fn in_line(line: &'static str) -> Option<FamilyHeader> {
        let fields: Vec<&str> = line.strip_prefix('@')?.splitn(5, ' ').collect();
        let [name, role, subject_prior, body_prior, description] = fields[..] else {
            panic!("a header of the cue tables needs five fields: {line}");
        };
        Some(FamilyHeader {
            family: parse_field(name, line),
            role: parse_field(role, line),
            subject_prior: parse_field(subject_prior, line),
            body_prior: parse_field(body_prior, line),
            description,
        })
    }
}

fn parse_field<T: FromStr>(field: &str, line: &str) -> T {
    let Ok(value) = field.parse() else {
        let expected = std::any::type_name::<T>();
        panic!("`{field}` is no {expected} in this header of the cue tables: {line}");
    };
    value
}
