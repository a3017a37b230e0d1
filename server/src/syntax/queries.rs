//! Each language's tree-sitter queries, compiled when they are first needed.

use std::sync::{LazyLock, OnceLock};

use rustc_hash::FxHashMap;
use tree_sitter::Query;

use crate::languages::{self, Language};

#[derive(Default)]
struct CompiledQueries {
    symbols: OnceLock<Query>,
    complexity: OnceLock<Query>,
}

/// The queries of each language, by its name.
static COMPILED: LazyLock<FxHashMap<&str, CompiledQueries>> = LazyLock::new(|| {
    languages::ALL
        .iter()
        .map(|language| (language.name, CompiledQueries::default()))
        .collect()
});

/// Compiles the query for symbols now, so that the first file need not wait for it.
pub fn warm_up(language: &Language) {
    match language.quirks.component {
        Some(_) => symbols_query(&languages::typescript::LANGUAGE),
        None => symbols_query(language),
    };
}

pub fn symbols_query(language: &Language) -> &'static Query {
    let query = &COMPILED[language.name].symbols;
    query.get_or_init(|| compile(language, language.symbols_query, "symbols"))
}

pub fn complexity_query(language: &Language) -> &'static Query {
    let query = &COMPILED[language.name].complexity;
    query.get_or_init(|| compile(language, language.complexity_query, "complexity"))
}

fn compile(language: &Language, texts: &[&str], purpose: &str) -> Query {
    match Query::new(&(language.grammar)(), &texts.concat()) {
        Ok(query) => query,
        Err(error) => panic!("{}'s query for {purpose} is wrong: {error}", language.name),
    }
}
