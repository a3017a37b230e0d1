//! Picks the checks worth adding: each is tried on the fixes and on today's code, and dropped when it is noisy.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use schemars::JsonSchema;
use serde::Serialize;

use super::catalogue::{Catalogue, Check};
use super::rule_file::RuleFile;
use super::settings::{Settings, State};
use super::study::{Learned, Study, Tried};
use super::today::{Hit, Today};
use super::{Class, STRONG};
use crate::model::{Id, text};
use crate::syntax::causes::{Names, Structure, Trial};

const MOST_PROPOSALS: usize = 2;
/// The share of repaired versions that a check may still flag.
const MOST_STILL_FLAGGED: f64 = 0.2;
const SAMPLE: usize = 10;
/// Bounds the searches of today's code, and the list of dropped checks.
const MOST_TRIED: usize = 12;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    /// A rule of a linter or compiler that the project uses.
    Linter,
    /// A query for ast-grep.
    Structural,
}

#[derive(Debug, Serialize, JsonSchema)]
pub struct Proposal {
    pub kind: Kind,
    pub tool: &'static str,
    pub rule: String,
    pub class: Class,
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
    pub sample: Vec<Hit>,
    /// The file to change or create, and the lines for it.
    pub file: String,
    pub add: String,
    pub note: String,
}

#[derive(Debug, Serialize, JsonSchema)]
pub struct Dropped {
    pub rule: String,
    pub fixes: Vec<Id>,
    pub why: String,
    /// The project has this check already.
    pub in_place: bool,
}

#[derive(Clone, Copy)]
enum Origin<'s> {
    Catalogue(&'static Check),
    Learned(&'s Learned),
}

/// A check with its trials: one a fix, summed over the fix's files.
struct Candidate<'s> {
    origin: Origin<'s>,
    trials: Vec<(&'s Study<'s>, &'s str, Trial)>,
}

fn gather<'s, C, K: Ord>(
    studies: &'s [Study<'s>],
    tried: impl Fn(&'s Study<'s>) -> &'s [Tried<C>],
    identify: impl Fn(&'s C) -> (K, Origin<'s>),
) -> Vec<Candidate<'s>>
where
    C: 's,
{
    let mut found: BTreeMap<K, Candidate<'s>> = BTreeMap::new();
    for (study, Tried { check, path, trial }) in studies
        .iter()
        .flat_map(|study| tried(study).iter().map(move |it| (study, it)))
    {
        let (key, origin) = identify(check);
        let trials = &mut found
            .entry(key)
            .or_insert(Candidate {
                origin,
                trials: Vec::new(),
            })
            .trials;
        match trials.last_mut().filter(|last| std::ptr::eq(last.0, study)) {
            Some((_, _, sum)) => {
                *sum = Trial {
                    near: sum.near + trial.near,
                    before: sum.before + trial.before,
                    after: sum.after + trial.after,
                }
            }
            None => trials.push((study, path, *trial)),
        }
    }
    found.into_values().collect()
}

impl<'s> Candidate<'s> {
    fn caught(&self) -> impl Iterator<Item = &'s Study<'s>> + '_ {
        self.trials
            .iter()
            .filter(|trial| trial.2.is_repair())
            .map(|trial| trial.0)
    }

    fn fixes(&self) -> Vec<Id> {
        self.caught().map(|study| study.fix.commit.id).collect()
    }

    /// The class of most of its fixes.
    fn class(&self) -> Class {
        let classes: Vec<Class> = self
            .caught()
            .filter(|study| study.is_classified())
            .map(|it| it.cause.class)
            .collect();
        let count = |class: &Class| classes.iter().filter(|other| *other == class).count();
        let own = match self.origin {
            Origin::Catalogue(check) => check.class,
            Origin::Learned(learned) => Catalogue::get().habits[learned.habit].class,
        };
        classes
            .iter()
            .copied()
            .max_by_key(count)
            .or(own)
            .unwrap_or(Class::Unclassified)
    }

    /// Three fixes earn a check. Fewer do when one was severe: one for a linter's rule, two for a query.
    fn is_earned(&self, is_linter: bool, studies: &[Study<'_>]) -> bool {
        let (caught, class) = (self.caught().count(), self.class());
        let of_class = studies
            .iter()
            .filter(|study| study.is_classified() && study.cause.class == class)
            .count();
        let is_severe = self.caught().any(|study| study.severe.is_some());
        let is_known = matches!(self.origin, Origin::Catalogue(_));
        caught >= STRONG
            || caught >= 2 && (is_severe || is_known && of_class >= STRONG)
            || is_severe && is_linter
    }

    /// Its name, what it flags, and how to search for it.
    fn form(&self) -> Option<Form<'s>> {
        Some(match self.origin {
            Origin::Catalogue(check) => Form {
                family: check.family,
                id: check.rule.clone(),
                description: check.flags.clone(),
                structure: check.structure.as_ref()?,
                names: Names::default(),
                needle: &check.needle,
            },
            Origin::Learned(Learned {
                family,
                habit,
                call,
                other,
            }) => {
                let habit = Catalogue::get().habits.get(*habit)?;
                let says = habit.says.replace("{call}", call).replace("{other}", other);
                Form {
                    family,
                    id: format!("{} {call}", habit.name),
                    description: format!("calls that lack the edit these fixes share: {says}"),
                    structure: &habit.structure,
                    names: Names {
                        call,
                        other,
                        known: None,
                    },
                    needle: call.trim_start_matches('.'),
                }
            }
        })
    }
}

pub struct Form<'s> {
    pub family: &'static str,
    pub id: String,
    pub description: String,
    pub structure: &'s Structure,
    pub names: Names<'s>,
    needle: &'s str,
}

struct Judge<'a> {
    studies: &'a [Study<'a>],
    today: &'a Today<'a>,
    most_hits: usize,
}

impl Judge<'_> {
    /// `None` when too few fixes speak for the check; else the proposal, or why it is dropped.
    fn weigh(&self, candidate: &Candidate<'_>) -> Option<Result<Proposal, Dropped>> {
        if !candidate.is_earned(
            matches!(candidate.origin, Origin::Catalogue(_)),
            self.studies,
        ) {
            return None;
        }
        let (form, paths) = (
            candidate.form()?,
            candidate.trials.iter().map(|trial| trial.1),
        );
        let check = if let Origin::Catalogue(check) = candidate.origin {
            Some(check)
        } else {
            None
        };
        let settings = Settings::of(paths.clone().next()?, self.today.files);
        let setting = check.and_then(|check| Some((check, settings.get(check)?)));
        // Without its linter, a check that needs the repository's names has no query to stand on.
        if setting.is_none()
            && (!candidate.is_earned(false, self.studies)
                || check.is_some_and(|it| it.known.is_some()))
        {
            return None;
        }
        let title = setting
            .as_ref()
            .map_or(RuleFile::id(&form.id), |(check, _)| check.title());
        let dropped = |why, in_place| {
            Some(Err(Dropped {
                rule: title.clone(),
                fixes: candidate.fixes(),
                why,
                in_place,
            }))
        };
        let drop = |why| dropped(why, false);
        if let Some((_, setting)) = setting
            .as_ref()
            .filter(|(_, setting)| setting.state == State::On)
        {
            return dropped(format!("it is already on, in {}", setting.file), true);
        }
        let (tried, flagged_after) = (
            candidate.trials.len(),
            candidate.trials.iter().filter(|it| it.2.after > 0).count(),
        );
        if flagged_after as f64 > MOST_STILL_FLAGGED * tried as f64 {
            return drop(format!(
                "it still flags {flagged_after} of {}",
                text::count(tried, "repaired version")
            ));
        }
        let known = check
            .filter(|check| check.known.is_some())
            .map(|check| self.today.known(check, b""));
        let names = Names {
            known: known.as_ref(),
            ..form.names
        };
        let mut sample = self.today.hits(
            form.family,
            form.structure,
            &names,
            form.needle,
            self.most_hits,
        );
        let hits = sample.len();
        if hits > self.most_hits {
            return drop(format!(
                "it flags over {} places in today's code, too many to review",
                self.most_hits
            ));
        }
        if check.is_none() && hits == 0 && !self.today.mentions(form.family, form.needle) {
            return drop(format!(
                "today's code no longer calls `{}`",
                form.names.call
            ));
        }
        let (kind, tool, rule, (file, add), note) = match &setting {
            Some((check, setting)) => {
                let note = match setting.state {
                    State::Unknown => {
                        "Only running the linter would tell whether the rule is on already. "
                    }
                    _ => "",
                };
                let note = format!(
                    "{note}Tried as a query that imitates the rule; the linter's own hits can differ."
                );
                (
                    Kind::Linter,
                    check.linter?.name(),
                    title.clone(),
                    settings.addition(check, setting)?,
                    note,
                )
            }
            None => {
                let file = RuleFile::new(&form, paths.chain(sample.iter().map(|hit| &*hit.path)))?;
                if self.today.files.read(&file.path).is_some() {
                    return dropped(format!("it is already there, in {}", file.path), true);
                }
                let also = check
                    .filter(|check| check.linter.is_some())
                    .map(|it| format!(" {} does the same.", it.title()));
                let note = format!(
                    "Run it with `ast-grep scan --rule {}`.{}",
                    file.path,
                    also.unwrap_or_default()
                );
                (
                    Kind::Structural,
                    "ast-grep",
                    title.clone(),
                    (file.path, file.text),
                    note,
                )
            }
        };
        sample.truncate(if check.is_some() { SAMPLE } else { hits });
        let (class, description, fixes) = (candidate.class(), form.description, candidate.fixes());
        Some(Ok(Proposal {
            kind,
            tool,
            rule,
            class,
            description,
            fixes,
            tried,
            flagged_after,
            hits,
            sample,
            file,
            add,
            note,
        }))
    }
}

pub fn propose(
    studies: &[Study<'_>],
    today: &Today<'_>,
    most_hits: usize,
) -> (Vec<Proposal>, Vec<Dropped>) {
    let mut candidates = gather(
        studies,
        |it| &it.checks,
        |check| ((check.family, &check.rule), Origin::Catalogue(check)),
    );
    // A call's full path comes before its method's name alone, and a name before a number.
    let order = |it: &Learned| {
        (
            it.habit,
            it.call.starts_with('.'),
            it.other.starts_with(char::is_numeric),
            it.clone(),
        )
    };
    candidates.extend(gather(
        studies,
        |it| &it.habits,
        |learned| (order(learned), Origin::Learned(learned)),
    ));
    candidates.sort_by_cached_key(|candidate| Reverse(candidate.caught().count()));
    let judge = Judge {
        studies,
        today,
        most_hits,
    };
    let (mut proposals, mut dropped, mut covered) =
        (Vec::new(), Vec::<Dropped>::new(), BTreeSet::new());
    for candidate in &candidates {
        let fixes = candidate.fixes();
        if proposals.len() == MOST_PROPOSALS || dropped.len() == MOST_TRIED {
            break;
        } else if 2 * fixes.iter().filter(|fix| covered.contains(*fix)).count() > fixes.len() {
            continue;
        }
        match judge.weigh(candidate) {
            Some(Ok(proposal)) => proposals.push(proposal),
            Some(Err(reason)) => {
                let is_settled = reason.in_place;
                dropped.extend(
                    dropped
                        .iter()
                        .all(|earlier| earlier.rule != reason.rule)
                        .then_some(reason),
                );
                if !is_settled {
                    continue;
                }
            }
            None => continue,
        }
        covered.extend(fixes);
    }
    (proposals, dropped)
}
