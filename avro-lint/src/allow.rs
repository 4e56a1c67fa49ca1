//! The comments and properties that allow a rule in one place.

use std::collections::HashSet;
use std::ops::Range;

use avro_idl::ir::{Definition, Json, Span};

use crate::file::{File, Found, Holder, Owner};
use crate::fix::{Edit, Fix};
use crate::rule::Rule;

/// The key of the property, and the first word of the comment.
pub(crate) const KEY: &str = "avroc-allow";
const WHOLE_FILE: &str = "-file";

/// What a file allows. A declaration is known by where its name starts.
pub(crate) struct Allowed<'f, 'a> {
    file: &'f File<'a>,
    /// Every declaration, in the order of the text.
    declarations: Vec<usize>,
    line_ends: Vec<usize>,
    /// A rule is allowed in a declaration, or else in the whole file.
    rules: HashSet<(Option<usize>, Rule)>,
    /// The names in comments and properties that are no rule's.
    pub(crate) unknown: Found<'a>,
}

impl<'f, 'a> Allowed<'f, 'a> {
    pub(crate) fn new(file: &'f File<'a>) -> Self {
        let mut declarations: Vec<_> = file.imports.iter().map(|path| path.start).collect();
        declarations.extend(file.fields().map(|(_, field)| field.span.start));
        for named in &file.types {
            declarations.push(named.span.start);
            if matches!(named.definition, Definition::Enum { .. }) {
                declarations.extend(file.symbols(named).iter().map(|symbol| symbol.start));
            }
        }
        declarations.sort_unstable();
        let line_ends = file.text.match_indices('\n').map(|(at, _)| at).collect();
        let (rules, unknown) = Default::default();
        let mut allowed = Self { file, declarations, line_ends, rules, unknown };
        file.tokens.comments.iter().for_each(|comment| allowed.read_comment(comment.clone()));
        for (owner, holder) in file.holders() {
            allowed.read_property(owner, holder);
        }
        allowed
    }

    pub(crate) fn allows(&self, owner: Owner<'_>, rule: Rule) -> bool {
        owner.starts().map(Some).chain([None]).any(|place| self.rules.contains(&(place, rule)))
    }

    fn line_start(&self, offset: usize) -> usize {
        let line = self.line_ends.partition_point(|&end| end < offset);
        line.checked_sub(1).map_or(0, |previous| self.line_ends[previous] + 1)
    }

    /// Returns the first declaration at or after `offset`.
    fn declaration_after(&self, offset: usize) -> Option<usize> {
        self.declarations.get(self.declarations.partition_point(|&start| start < offset)).copied()
    }

    /// Returns the declaration of IDL that has just ended at `offset`, on the same line.
    fn declaration_ending_at(&self, offset: usize) -> Option<usize> {
        let tokens = &self.file.tokens;
        let last = tokens
            .before(offset)
            .filter(|last| tokens.is_idl && last.start >= self.line_start(offset))?;
        let types =
            self.file.types.iter().map(|named| named.span).filter(|name| name.start < offset);
        let named = types.max_by_key(|name| name.start);
        let closed =
            named.filter(|name| tokens.end_of_value(name.end).is_some_and(|end| end <= offset));
        match (&self.file.text[last], closed) {
            ("}" | ";", Some(name)) => Some(name.start),
            (";", None) => self.declarations
                [..self.declarations.partition_point(|&start| start < offset)]
                .last()
                .copied(),
            _ => None,
        }
    }

    /// A comment that ends a line of code is for the first name on that line, or else for the
    /// declaration that ends there. Any other is for the next name.
    fn read_comment(&mut self, comment: Range<usize>) {
        let text = self.file.text[comment.start + 2..comment.end].trim_end_matches("*/");
        let Some(rest) = text.trim_start().strip_prefix(KEY) else { return };
        let (names, is_for_file) =
            rest.strip_prefix(WHOLE_FILE).map_or((rest, false), |names| (names, true));
        let Some(names) = names.strip_prefix([':', ' ']) else { return };
        // A reason may follow the names.
        let names = names.split(" -- ").next().unwrap_or(names);

        let line = self.line_start(comment.start);
        let next_token = self.file.tokens.after(comment.end);
        let ends_line = next_token.is_none_or(|next| self.line_start(next.start) > line);
        let on_line =
            self.declaration_after(line).filter(|&start| ends_line && start < comment.start);
        let ended = || self.declaration_ending_at(comment.start).filter(|_| ends_line);
        let place =
            on_line.or_else(ended).or(self.declaration_after(comment.end)).unwrap_or(comment.end);
        for name in names.split([',', ':', ' ', '\t', '\n']).filter(|name| !name.is_empty()) {
            self.add(name, (!is_for_file).then_some(place), self.file.span(comment.clone()));
        }
    }

    fn read_property(&mut self, owner: Owner<'_>, holder: Holder<'_>) {
        let names = match holder.property(KEY) {
            Some(Json::Array(names)) => &names[..],
            Some(name) => std::slice::from_ref(name),
            None => return,
        };
        let attribute = self.file.attribute(holder, KEY);
        let span = attribute.map_or(holder.span(), |attribute| self.file.span(attribute.value));
        for name in names {
            let name = name.as_str().map_or_else(|| name.to_string(), str::to_owned);
            self.add(&name, owner.starts().next(), span);
        }
    }

    fn add(&mut self, name: &str, place: Option<usize>, span: Span) {
        match name.parse() {
            Ok(rule) => drop(self.rules.insert((place, rule))),
            Err(error) => {
                let finding = self.file.finding(Rule::UnknownRule, span, error.to_string());
                let help = "list only rules; in a comment, a reason may follow them after ` -- `";
                self.unknown.push((Owner::default(), finding.help(help)));
            }
        }
    }

    /// Returns the fix that allows `rule` for `owner`: a comment in IDL, and a property in JSON,
    /// where not every parser takes comments.
    pub(crate) fn fix(&self, owner: Owner<'_>, rule: Rule) -> Option<Fix> {
        let edit = match self.file.tokens.is_idl {
            true => self.comment(owner.starts().next()?, rule),
            false => self.property(owner, rule),
        };
        Some(Fix::new(format!("Allow `{rule}` here"), [edit?]))
    }

    fn comment(&self, start: usize, rule: Rule) -> Option<Edit> {
        let line = self.line_start(start);
        let code = self.file.tokens.after(line)?.start;
        match self.file.indentation(code) {
            Some(indentation)
                if self.declaration_after(line) == Some(start)
                    && !self.file.tokens.is_inside(line) =>
            {
                Some(Edit::insert(line, format!("{indentation}// {KEY}: {rule}\n")))
            }
            _ => Some(Edit::insert(start, format!("/* {KEY}: {rule} */ "))),
        }
    }

    fn property(&self, owner: Owner<'_>, rule: Rule) -> Option<Edit> {
        let holder = owner.field.map(Holder::Field).or(owner.named.map(Holder::Named))?;
        let Some(present) = self.file.attribute(holder, KEY) else {
            let name = self.file.attribute(holder, "name")?;
            return Some(self.file.add_member(&name, &format!("\"{KEY}\": \"{rule}\"")));
        };
        let mut names = match holder.property(KEY)? {
            Json::Array(names) => names.clone(),
            name => vec![name.clone()],
        };
        names.push(rule.name().into());
        Some(Edit::replace(present.value, Json::Array(names).to_string()))
    }
}
