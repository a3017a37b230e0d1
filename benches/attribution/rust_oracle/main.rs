//! Lists the functions, types and macros of Rust files by syn, in the format that score.py
//! describes.
//!
//! A type or a macro inside a function is part of it. Tests are out of scope. Outside functions,
//! the arguments of a macro call are read wherever they, or braces in them, parse as items.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::ops::Range;

use proc_macro2::{Delimiter, TokenStream, TokenTree};
use quote::ToTokens;
use syn::spanned::Spanned;
use syn::visit::{self, Visit};
use syn::{Attribute, Ident, ImplItem, Item, TraitItem};

fn main() -> std::io::Result<()> {
    for path in std::io::stdin().lines() {
        let path = path?;
        match syn::parse_file(&String::from_utf8_lossy(&std::fs::read(&path)?)) {
            Ok(file) => Lister::new(&path).visit_file(&file),
            Err(_) => println!("{path}\t?"),
        }
        proc_macro2::extra::invalidate_current_thread_spans();
    }
    Ok(())
}

#[derive(Clone, Default)]
struct Context {
    key: String,
    is_in_function: bool,
    is_test: bool,
}

struct Lister<'a> {
    path: &'a str,
    context: Context,
    /// The bytes of the definitions and of the test code that have been read.
    taken: Vec<Range<usize>>,
}

impl Lister<'_> {
    fn new(path: &str) -> Lister<'_> {
        Lister {
            path,
            context: Context::default(),
            taken: Vec::new(),
        }
    }

    /// Reads any item. It is a definition if it has a name.
    fn read(&mut self, tokens: TokenStream, name: Option<&Ident>, visit: impl FnOnce(&mut Self)) {
        let outer = self.context.clone();
        let first_inner = self.taken.len();
        self.context.is_test |= is_test(tokens.clone());
        if let Some(name) = name {
            self.context.key += &format!("::{name}");
        }
        visit(self);
        if name.is_some() || self.context.is_test {
            let inner = self.taken.split_off(first_inner);
            self.taken.push(tokens.span().byte_range());
            if let Some(name) = name {
                self.print(name, tokens, &inner);
            }
        }
        self.context = outer;
    }

    fn print(&self, name: &Ident, tokens: TokenStream, inner: &[Range<usize>]) {
        let mut hasher = DefaultHasher::new();
        own_words(tokens, inner).hash(&mut hasher);
        let mark = if self.context.is_test { "~" } else { "" };
        let key = &self.context.key;
        println!("{}\t{key}\t{mark}{name}\t{}", self.path, hasher.finish());
    }

    fn read_macro_arguments(&mut self, arguments: TokenStream) {
        if let Ok(file) = syn::parse2::<syn::File>(arguments.clone()) {
            self.visit_file(&file);
            return;
        }
        for token in arguments {
            if let TokenTree::Group(group) = token {
                self.read_macro_arguments(group.stream());
            }
        }
    }
}

impl Visit<'_> for Lister<'_> {
    fn visit_item(&mut self, item: &Item) {
        let name = match item {
            Item::Fn(function) => Some(&function.sig.ident),
            Item::Trait(item) => Some(&item.ident),
            _ if self.context.is_in_function => None,
            Item::Struct(item) => Some(&item.ident),
            Item::Enum(item) => Some(&item.ident),
            Item::Union(item) => Some(&item.ident),
            Item::Type(item) => Some(&item.ident),
            Item::Macro(item) => item.ident.as_ref(),
            _ => None,
        };
        self.read(item.to_token_stream(), name, |lister| {
            match item {
                Item::Fn(_) => lister.context.is_in_function = true,
                Item::Mod(module) => lister.context.key += &format!("::{}", module.ident),
                Item::Impl(block) => lister.context.key += &impl_key(block),
                Item::Macro(call) if call.ident.is_none() && !lister.context.is_in_function => {
                    lister.read_macro_arguments(call.mac.tokens.clone());
                }
                _ => {}
            }
            visit::visit_item(lister, item);
        });
    }

    fn visit_impl_item(&mut self, item: &ImplItem) {
        let name = match item {
            ImplItem::Fn(method) => Some(&method.sig.ident),
            ImplItem::Type(alias) if !self.context.is_in_function => Some(&alias.ident),
            _ => None,
        };
        self.read(item.to_token_stream(), name, |lister| {
            lister.context.is_in_function |= name.is_some();
            visit::visit_impl_item(lister, item);
        });
    }

    fn visit_trait_item(&mut self, item: &TraitItem) {
        let name = match item {
            TraitItem::Fn(method) => Some(&method.sig.ident),
            _ => None,
        };
        self.read(item.to_token_stream(), name, |lister| {
            lister.context.is_in_function |= name.is_some();
            visit::visit_trait_item(lister, item);
        });
    }
}

/// The last names in the paths of the type and the trait, so that neither type arguments nor
/// imports make an `impl` another one.
fn impl_key(block: &syn::ItemImpl) -> String {
    let mut key = match &*block.self_ty {
        syn::Type::Path(own) => last_name(&own.path),
        other => other.to_token_stream().to_string(),
    };
    if let Some((_, path, _)) = &block.trait_ {
        key += &format!(" as {}", last_name(path));
    }
    format!("::{key}")
}

fn last_name(path: &syn::Path) -> String {
    path.segments[path.segments.len() - 1].ident.to_string()
}

fn is_test(item: TokenStream) -> bool {
    let attributes = syn::parse::Parser::parse2(leading_attributes, item).expect("an item parses");
    attributes.iter().any(|attribute| {
        let text = attribute.meta.to_token_stream().to_string();
        last_name(attribute.path()) == "test" || text.replace(' ', "") == "cfg(test)"
    })
}

fn leading_attributes(input: syn::parse::ParseStream<'_>) -> syn::Result<Vec<Attribute>> {
    let attributes = Attribute::parse_outer(input)?;
    input.parse::<TokenStream>()?;
    Ok(attributes)
}

/// The tokens outside the `inner` ranges, without doc comments and trailing commas.
fn own_words(tokens: TokenStream, inner: &[Range<usize>]) -> Vec<String> {
    let mut words: Vec<String> = Vec::new();
    for token in tokens {
        let start = token.span().byte_range().start;
        if inner.iter().any(|range| range.contains(&start)) {
            continue;
        }
        let TokenTree::Group(group) = token else {
            let word = token.to_string();
            if word == ">" {
                words.pop_if(|last| last == ",");
            }
            words.push(word);
            continue;
        };
        let contents = own_words(group.stream(), inner);
        if group.delimiter() == Delimiter::Bracket && contents.starts_with(&["doc".into()]) {
            words.pop_if(|last| last == "!");
            words.pop_if(|last| last == "#");
            continue;
        }
        words.push(format!("{:?}", group.delimiter()));
        words.extend(contents);
        words.pop_if(|last| last == ",");
        words.push("end of group".into());
    }
    words
}
