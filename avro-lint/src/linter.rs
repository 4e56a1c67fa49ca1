//! Runs the rules over one file of a compilation.

use std::cell::OnceCell;
use std::collections::{HashMap, HashSet};

use avro_codegen::__private::{Collision, collisions};
use avro_idl::ir::{Name, Named, Span, Type};
use avro_idl::{Compilation, Diagnostic};

use crate::allow::Allowed;
use crate::config::Config;
use crate::file::File;
use crate::finding::Finding;
use crate::rule::Rule;
use crate::rules::{collision, defaults, imports, logical, spelling, style};
use crate::tokens::Tokens;

/// Lints the files of a [`Compilation`]. It reads no file, since the compilation has the texts.
pub struct Linter<'a> {
    compilation: &'a Compilation,
    sources: HashMap<&'a str, usize>,
    /// By source.
    contents: Vec<Contents<'a>>,
    /// What takes all files to know is worked out once, for the first that needs it.
    collisions: OnceCell<HashMap<usize, Vec<Collision>>>,
    unused_imports: OnceCell<HashSet<Span>>,
    repeated: OnceCell<HashSet<&'a Name>>,
}

#[derive(Clone, Default)]
struct Contents<'a> {
    types: Vec<&'a Named>,
    root: Option<&'a Type>,
    imports: Vec<Span>,
}

impl<'a> Linter<'a> {
    /// Creates a linter.
    pub fn new(compilation: &'a Compilation) -> Self {
        let table = compilation.table();
        let mut contents = vec![Contents::default(); table.sources.len()];
        table.named.iter().for_each(|named| contents[named.span.source].types.push(named));
        for (_, root) in compilation.unnamed_roots() {
            contents[root.span.source].root = Some(root);
        }
        for &(path, _) in &compilation.mentions().imports {
            contents[path.source].imports.push(path);
        }
        let sources = table.sources.iter().map(|source| &*source.name).zip(0..).collect();
        let (collisions, unused_imports, repeated) = Default::default();
        Self { compilation, sources, contents, collisions, unused_imports, repeated }
    }

    /// Returns the names of the files that the compiler was asked for, without those that it only
    /// imported.
    pub fn inputs(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        let sources = &self.compilation.table().sources;
        self.compilation.input_sources().map(|source| &*sources[source].name)
    }

    /// Returns the findings in one file, in the order of its text. The file is named as in
    /// diagnostics; for any other name there are none.
    ///
    /// A type that several files define is linted in the first of them.
    pub fn lint(&self, file: &str, config: &Config) -> Vec<Finding> {
        let Some(&source) = self.sources.get(file) else { return Vec::new() };
        let table = &**self.compilation.table();
        let text = &*table.sources[source].text;
        let Contents { types, root, imports } = self.contents[source].clone();
        let file = &File { table, source, text, tokens: Tokens::new(text), types, root, imports };
        let mut allowed = Allowed::new(file);

        let mut findings = Vec::new();
        for &rule in Rule::ALL.iter().filter(|&&rule| config.is_enabled(rule)) {
            let found = match rule {
                Rule::NullableWithoutDefault => defaults::nullable(file, self.repeated()),
                Rule::EnumWithoutDefault => defaults::enums(file, self.repeated()),
                Rule::DefaultNotFirstBranch => defaults::first_branch(file),
                Rule::LogicalTypeOnField => logical::on_field(file),
                Rule::MisspeltAttribute => spelling::attributes(file),
                Rule::MisspeltLogicalType => spelling::logical_types(file),
                Rule::NameCollision => collision::report(file, self.collisions_in(source)),
                Rule::UnusedImport => imports::report(file, self.unused_imports()),
                Rule::UnknownRule => std::mem::take(&mut allowed.unknown),
                Rule::MissingDoc => style::docs(file),
                Rule::NamingStyle => style::names(file),
            };
            let kept = found.into_iter().filter(|(owner, _)| !allowed.allows(*owner, rule));
            findings.extend(kept.map(|(owner, finding)| finding.fix(allowed.fix(owner, rule))));
        }
        findings.sort_by_key(|found| found.diagnostic().span().map(|span| span.start));
        findings
    }

    fn collisions_in(&self, source: usize) -> &[Collision] {
        let table = self.compilation.table();
        let all = || collision::by_source(table, collisions(self.compilation));
        self.collisions.get_or_init(all).get(&source).map_or(&[], Vec::as_slice)
    }

    fn unused_imports(&self) -> &HashSet<Span> {
        self.unused_imports.get_or_init(|| imports::unused(self.compilation))
    }

    /// Returns the types that are defined more than once.
    fn repeated(&self) -> &HashSet<&'a Name> {
        self.repeated.get_or_init(|| {
            let mut seen = HashSet::new();
            let names = self.compilation.mentions().definitions.iter().map(|(_, name)| name);
            names.filter(|&name| !seen.insert(name)).collect()
        })
    }
}

/// Returns whether a rule reports the same as this warning of the compiler, so that a tool which
/// shows both kinds can leave it out.
pub fn supersedes(warning: &Diagnostic) -> bool {
    warning.has_lint()
}
