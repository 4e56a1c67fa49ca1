//! The command `lint`.

use std::collections::hash_map::Entry;
use std::collections::{BTreeMap, HashMap};
use std::fs;
use std::path::{Path, PathBuf};

use avro_idl::ir::Source;
use avro_idl::{Compilation, Limits};
use avro_lint::{Config, Finding, Linter, Rule};
use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};

use crate::failure::{Failure, Result, note};
use crate::io;
use crate::report::{Diagnostics, FormatArgs};
use crate::schema_args::CompileArgs;

#[derive(clap::Args)]
pub(crate) struct Lint {
    /// .avdl, .avsc and .avpr files, or folders of them, which are compiled together
    schemas: Vec<PathBuf>,
    /// Turn rules on, whatever avroc.toml says
    #[arg(long, value_name = "RULE", value_delimiter = ',', value_parser = rule_parser())]
    enable: Vec<Rule>,
    /// Turn rules off, whatever avroc.toml or --enable says
    #[arg(long, value_name = "RULE", value_delimiter = ',', value_parser = rule_parser(), hide_possible_values = true)]
    allow: Vec<Rule>,
    /// Apply the fixes that change no data, and report the rest
    #[arg(long)]
    fix: bool,
    #[command(flatten)]
    output: FormatArgs,
    #[command(flatten)]
    args: CompileArgs,
}

fn rule_parser() -> impl TypedValueParser<Value = Rule> {
    let value = |rule: &Rule| {
        let state = if rule.is_on_by_default() { "" } else { " Off by default." };
        PossibleValue::new(rule.name()).help(format!("{}{state}", rule.reason()))
    };
    PossibleValuesParser::new(Rule::ALL.iter().map(value)).try_map(|name| name.parse::<Rule>())
}

/// The findings of each file, with its name.
type ByFile<'a> = Vec<(&'a str, Vec<Finding>)>;

impl Lint {
    pub(crate) fn run(self, limits: &Limits) -> Result {
        let format = self.output.format;
        if self.fix && self.schemas.iter().all(|path| io::file_path(Some(path)).is_none()) {
            return Err(Failure::usage("--fix changes files, so name at least one"));
        }
        let compile = || {
            self.args
                .compile_quietly(&self.schemas, limits)
                .map_err(|failure| format.print_errors(failure))
        };
        let mut compilation = compile()?;
        if self.fix && fix(&compilation, &self.lint(&compilation)?)? {
            compilation = compile()?;
        }
        let findings: Vec<_> =
            self.lint(&compilation)?.into_iter().flat_map(|(_, found)| found).collect();

        let list = Diagnostics::new(findings.iter().map(Finding::diagnostic), findings.is_empty());
        format.print(&list.with_notes(notes(&findings)))?;
        match compilation
            .warnings()
            .iter()
            .filter(|warning| !avro_lint::supersedes(warning))
            .count()
        {
            0 => {}
            1 => note("`avroc check` has 1 warning about these schemas"),
            count => note(format_args!("`avroc check` has {count} warnings about these schemas")),
        }
        if findings.is_empty() {
            Ok(())
        } else {
            Err(Failure::input("the schemas break rules of the linter"))
        }
    }

    fn lint<'a>(&self, compilation: &'a Compilation) -> Result<ByFile<'a>> {
        let linter = Linter::new(compilation);
        let mut configs = HashMap::new();
        let lint = |file| {
            let config = match configs.entry(Path::new(file).parent()) {
                Entry::Occupied(of_folder) => of_folder.into_mut(),
                Entry::Vacant(of_folder) => of_folder.insert(self.config(file)?),
            };
            Ok((file, linter.lint(file, config)))
        };
        linter.inputs().map(lint).collect()
    }

    fn config(&self, file: &str) -> Result<Config> {
        let config = self.enable.iter().copied().fold(Config::find(file)?, Config::enable);
        Ok(self.allow.iter().copied().fold(config, Config::allow))
    }
}

/// Applies the safe fixes, and returns whether there were any.
fn fix(compilation: &Compilation, by_file: &ByFile<'_>) -> Result<bool> {
    let paths: HashMap<_, _> =
        compilation.files().iter().map(|path| (path.display().to_string(), path)).collect();
    let sources = compilation.table().sources.iter();
    let texts: HashMap<_, _> = sources.map(|source| (&*source.name, &source.text)).collect();
    let mut has_fixed = false;
    for (file, findings) in by_file {
        let fixes: Vec<_> = findings.iter().filter_map(Finding::safe_fix).collect();
        if fixes.is_empty() {
            continue;
        }
        let path = Some(paths[*file].as_path());
        let text =
            fs::read_to_string(paths[*file]).map_err(|error| io::cannot_read(path, error))?;
        if Source::new("", &text).text != *texts[file] {
            return Err(Failure::input(format!(
                "`{file}` has changed since it was read, and is not fixed"
            )));
        }
        io::write(path, avro_lint::apply(&text, fixes.iter().copied()))?;
        note(format_args!("fixed {} in `{file}`", fixes.len()));
        has_fixed = true;
    }
    Ok(has_fixed)
}

/// Gives the reason of each rule that is broken, once, and the ways to be rid of a finding.
fn notes(findings: &[Finding]) -> Vec<String> {
    let mut counts = BTreeMap::new();
    findings.iter().for_each(|found| *counts.entry(found.rule()).or_insert(0) += 1);
    let mut notes: Vec<_> =
        counts.iter().map(|(rule, count)| format!("  {count} {rule}: {}", rule.reason())).collect();
    match findings.iter().filter_map(Finding::safe_fix).count() {
        0 => {}
        count => notes.push(format!("`--fix` mends {count}.")),
    }
    if !findings.is_empty() {
        notes.push(
            "To allow a rule in one place, write `// avroc-allow: RULE` above it, or \
             `\"avroc-allow\": \"RULE\"` in JSON.\nTo allow it in a project, write `lint.allow = [\"RULE\"]` in avroc.toml."
                .to_owned(),
        );
    }
    notes
}
