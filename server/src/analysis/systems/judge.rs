//! Answers a request about systems: reads the base branch, and chooses what to list.
//!
//! A *system* is a folder, or a set of files that the config names. A *landing* is a pull request
//! or topic branch, or a commit that belongs to none. The *lookback* is the span of days whose
//! changes are judged. A *sweep* is a commit too wide to say anything about one file, such as a
//! reformatting.

use std::collections::BTreeSet;

use anyhow::Result;

use super::answer::{SystemsAnswer, SystemsFocus};
use super::counts::share;
use super::focus::FocusedCode;
use super::landing::{Landing, read_landings};
use super::membership::SystemMap;
use super::request::{SystemsRequest, SystemsSettings};
use super::search::{function_fixes, keyword_matches, regression_candidates};
use super::system::{System, judge_systems};
use crate::analysis::frame::{Frame, truncate};
use crate::analysis::rounding::rounded;
use crate::history::{History, Options, Scope};
use crate::ledger::View;
use crate::model::text::{count, printable};
use crate::model::{AsOf, DAY};

/// Judges the systems of the base branch. `checkout` is the scope that the caller works in.
pub fn systems(checkout: &Scope, request: &SystemsRequest) -> Result<SystemsAnswer> {
    let settings = SystemsSettings::of(checkout, request);
    let scope = base_scope(checkout, settings.lookback_days)?;
    let has_focus = !request.focus.is_empty();

    // The search for a regression may reach further back than the lookback.
    let view = if has_focus && settings.regression_days > settings.lookback_days {
        View::of(base_scope(checkout, settings.regression_days)?)
    } else {
        View::of(scope.clone())
    };
    let history = History::of(&view.scope);
    let mut landings = read_landings(&history, &view);
    let map = map_systems(&scope, &settings, &landings);
    for landing in &mut landings {
        map.assign(landing);
    }

    let mut focused_code = Vec::new();
    let mut focused = BTreeSet::new();
    for typed in &request.focus {
        let code = FocusedCode::find(checkout, &view.scope, &landings, typed)?;
        focused.extend(code.systems(checkout, &map));
        focused_code.push(code);
    }
    let regression_start = scope.clock.moment - i64::from(settings.regression_days) * DAY;
    let candidates = regression_candidates(&scope, &landings, &focused_code, regression_start);

    landings.retain(|landing| scope.clock.in_window(landing.written_at));
    let mut focus = None;
    if has_focus {
        let mut functions = Vec::new();
        for code in &focused_code {
            if let Some(function) = &code.function {
                functions.push(function_fixes(
                    &view,
                    &landings,
                    &code.path,
                    &function.symbol,
                ));
            }
        }
        focus = Some(SystemsFocus {
            focus: request.focus.clone(),
            label: request.label.clone(),
            label_url: request.label_url.clone(),
            regression_days: settings.regression_days,
            regression_candidates: candidates,
            functions,
        });
    }

    let mut systems = judge_systems(&scope, &landings, &focused, settings.window_hours);
    for system in &mut systems {
        // Else its counts would seem to contradict those of the folder's files.
        if map.is_remainder(&system.name) {
            system.why += "; its parts count separately";
        }
    }
    let active_systems = systems.iter().filter(|system| system.is_active()).count();
    let base = base_name(checkout, &scope);
    if has_focus {
        systems.retain(|system| focused.contains(&system.name));
    }
    let mut note = None;
    if active_systems == 0 {
        note = Some(why_none_is_active(&scope, base.as_deref()));
    } else if !has_focus {
        note = keep_those_in_window(&mut systems, &settings);
    } else if systems.is_empty() {
        note = Some("The focus holds no product code.".to_owned());
    }
    let mut truncated = truncate(&mut systems, request.limit);

    // Each sentence goes before those that the frame already has.
    let mut frame = Frame::new(&scope.clock, history.completeness());
    let mut matches = None;
    if !request.keywords.is_empty() {
        let mut found = keyword_matches(&scope, &landings, &request.keywords);
        if found.is_empty() {
            let sentence = "No fix of this period mentions a keyword.";
            frame = frame.noting(Some(sentence.to_owned()));
        }
        truncated |= truncate(&mut found, request.limit);
        matches = Some(found);
    }
    frame = frame.noting(focus.as_ref().and_then(why_no_candidates));
    for code in focused_code {
        frame = frame.noting(code.note);
    }

    Ok(SystemsAnswer {
        frame: frame.noting(note),
        base,
        depth: settings.depth,
        split: map.is_split(),
        lookback_days: scope.clock.window_days,
        window_hours: settings.window_hours,
        active_systems,
        fix_share: overall_fix_share(&landings),
        systems,
        focus,
        keyword_matches: matches,
        truncated,
        changes: landings,
    })
}

/// The scope of the base branch, or of `--rev` when only that is given, with the lookback as its
/// window.
fn base_scope(checkout: &Scope, lookback_days: u32) -> Result<Scope> {
    let options = &checkout.options;
    let has_only_rev = options.rev.is_some() && options.base.is_none();
    let rev = match &checkout.base {
        Some(base) if !has_only_rev => Some(base.id.to_string()),
        _ => options.rev.clone(),
    };
    let is_checked_out = match (&checkout.base, &checkout.head) {
        (Some(base), Some(head)) => has_only_rev || base.id == head.id,
        _ => true,
    };
    // The very same scope shares its stored ledger with every other command.
    if is_checked_out && lookback_days == checkout.clock.window_days {
        return Ok(checkout.clone());
    }
    checkout.with_options(&Options {
        rev,
        window: Some(lookback_days),
        ..options.clone()
    })
}

fn map_systems<'a>(
    scope: &'a Scope,
    settings: &SystemsSettings,
    landings: &[Landing],
) -> SystemMap<'a> {
    let mut map = SystemMap::at_depth(scope, settings.depth);
    if settings.may_split {
        let mut judged: Vec<&Landing> = landings.iter().collect();
        judged.retain(|landing| scope.clock.in_window(landing.written_at));
        map.split_large_systems(&judged);
    }
    map
}

/// The name of the base branch if that is what was `judged`, else the judged commit's short hash.
fn base_name(checkout: &Scope, judged: &Scope) -> Option<String> {
    let tip = judged.head.as_ref()?;
    if let Some(base) = &checkout.base
        && base.id == tip.id
        && let Some(branch) = &base.branch
    {
        return Some(branch.clone());
    }
    Some(tip.id.short())
}

fn why_none_is_active(scope: &Scope, base: Option<&str>) -> String {
    let Some(head) = &scope.head else {
        return "This repository has no commits yet.".to_owned();
    };
    let clock = &scope.clock;
    let base = printable(base.unwrap_or("HEAD"));
    if head.time < clock.window_start() && clock.as_of != AsOf::Tip {
        return clock.describe_silence(head.time);
    }
    if !scope.repo().missing().is_empty() {
        return format!("No change to product code on {base} can be read here.");
    }
    format!(
        "No product code changed on {base} in the last {}{}, releases and sweeps aside.",
        clock.window(),
        clock.as_of_suffix()
    )
}

/// Keeps the systems that changed in the last `window_hours`, and gives a note if none did. Then,
/// unless somebody chose that window, all are kept.
fn keep_those_in_window(systems: &mut Vec<System>, settings: &SystemsSettings) -> Option<String> {
    if systems.iter().any(System::changed_in_window) {
        systems.retain(System::changed_in_window);
        return None;
    }
    let hours = count(settings.window_hours as usize, "hour");
    if settings.is_window_chosen {
        systems.clear();
        return Some(format!(
            "No system changed in the last {hours}; try a larger --window-hours."
        ));
    }
    Some(format!(
        "No system changed in the last {hours}, so these are the busiest of the whole period."
    ))
}

fn why_no_candidates(focus: &SystemsFocus) -> Option<String> {
    if !focus.regression_candidates.is_empty() {
        return None;
    }
    Some(format!(
        "No commit touched {} in the last {}; try a larger --regression-days.",
        printable(&focus.subject()),
        count(focus.regression_days as usize, "day")
    ))
}

/// The share of the changes to product code that are fixes, sweeps aside.
fn overall_fix_share(landings: &[Landing]) -> f64 {
    let fixes = landings
        .iter()
        .filter(|landing| !landing.fixed_systems.is_empty());
    let changes = landings
        .iter()
        .filter(|landing| !landing.cited.systems.is_empty());
    rounded(share(fixes.count(), changes.count()))
}
