//! Turns answers into text for people: tables, Markdown, SARIF and the dashboard. It never prints.
