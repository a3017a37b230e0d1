//! Every Rust test, a file for each feature.

#[path = "support/lsp.rs"]
mod editor;
#[path = "support/mcp.rs"]
mod mcp_client;
#[path = "support/repo.rs"]
mod support;

mod backports;
mod callbacks;
mod causes;
mod change;
mod classify;
mod cli;
mod complexity;
mod components;
mod config;
mod consistency;
mod counts;
mod diff;
mod encodings;
mod explain;
mod faults_index;
mod faults_limits;
mod faults_panics;
mod faults_repository;
mod forges;
mod functions;
mod git_filters;
mod git_hooks;
mod grammars;
mod guard;
mod hook;
mod hook_edits;
mod imports;
mod languages;
mod layers;
mod links;
mod lore;
mod lsp;
mod lsp_following;
mod lsp_history;
mod lsp_protocol;
mod lsp_undo;
mod lsp_workers;
mod manual;
mod mcp;
mod names;
mod notebooks;
mod once;
mod parse_budget;
mod patterns;
mod pr;
mod quiet;
mod record;
mod release;
mod release_notes;
mod report;
mod risk;
mod shapes;
mod structure;
mod surfaces;
mod systems;
mod tracker;
mod undo;
mod undo_gate;
mod undo_merges;
