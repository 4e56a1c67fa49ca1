//! Reads the inputs of a compilation and whatever they import, each file once.

mod built;
mod files;
mod linked;
mod mentions;
mod search;

use std::collections::{HashMap, HashSet};
use std::io;
use std::path::{Path, PathBuf};

pub(crate) use files::NoFiles;
pub use files::{Disk, Files, has_schema_extension, import_path};
use linked::Input;
pub(crate) use linked::Linked;
pub use mentions::Mentions;

use crate::diagnostic::{Diagnostic, Report};
use crate::ir::{Message, Protocol, Source, Type};
use crate::link::{self, Unlinked};
use crate::syntax::{self, Format, Import, Item};
use crate::text::quote;
use crate::{Error, Limit, Limits, Result};

pub(crate) struct Loader<'a> {
    files: &'a dyn Files,
    import_dirs: &'a [PathBuf],
    limits: &'a Limits,
    report: Report,
    pub(crate) unlinked: Unlinked,
    /// What each source holds besides definitions and messages.
    headers: Vec<Header>,
    /// Each message, and whether it belongs to the protocol of an input.
    messages: Vec<(Message, bool)>,
    /// The source of each file, by the file's identity.
    loaded: HashMap<PathBuf, usize>,
    inputs: Vec<(PathBuf, usize)>,
    read: Vec<PathBuf>,
    mentions: Mentions,
}

#[derive(Default)]
struct Header {
    root: Option<Type>,
    protocol: Option<Protocol>,
}

/// A file whose items are being taken in. Imports nest on a stack of these, as a chain may be long.
struct OpenFile {
    source: usize,
    folder: PathBuf,
    items: std::vec::IntoIter<Item>,
    /// Messages pass from a protocol to the protocol that imports it.
    keeps_messages: bool,
}

impl<'a> Loader<'a> {
    pub(crate) fn new(
        files: &'a dyn Files,
        import_dirs: &'a [PathBuf],
        limits: &'a Limits,
        lenient: bool,
    ) -> Self {
        let (unlinked, headers, messages, loaded, inputs, read) = Default::default();
        let report = Report::new(lenient);
        Self {
            files,
            import_dirs,
            limits,
            report,
            unlinked,
            headers,
            messages,
            loaded,
            inputs,
            read,
            mentions: Mentions::default(),
        }
    }

    /// Adds files and folders, in an order that does not depend on that of `paths`.
    pub(crate) fn add_paths(&mut self, paths: Vec<PathBuf>) {
        let mut all = Vec::new();
        for path in paths {
            if !self.files.is_dir(&path) {
                all.push(path);
                continue;
            }
            let found = self.files.schemas_in(&path);
            if found.is_empty() {
                let message =
                    format!("there is no .avdl, .avsc or .avpr file in `{}`", path.display());
                self.report.error(Diagnostic::error(message));
            }
            for file in found {
                match file {
                    Ok(file) => all.push(file),
                    Err(error) => self.report.error(Diagnostic::error(format!(
                        "cannot read `{}`: {error}",
                        path.display()
                    ))),
                }
            }
        }
        all.sort();
        let mut sources = HashSet::new();
        for path in all {
            if let Some(source) = self.load_file(&path).filter(|&source| sources.insert(source)) {
                self.inputs.push((path, source));
            }
        }
    }

    /// Adds a text as an input. Its imports are relative to the current folder.
    pub(crate) fn add_text(&mut self, name: &str, text: &[u8], format: Format) {
        self.inputs.push((name.into(), self.unlinked.sources.len()));
        self.add_definitions(name, text, format);
    }

    /// Adds a text for the types that it defines.
    pub(crate) fn add_definitions(&mut self, name: &str, text: &[u8], format: Format) {
        let open = self.open(name.to_owned(), text, format, PathBuf::new());
        self.add_items(open);
    }

    fn load_file(&mut self, path: &Path) -> Option<usize> {
        match self.open_file(path, Format::of(path)) {
            Ok((source, open)) => {
                open.into_iter().for_each(|open| self.add_items(open));
                Some(source)
            }
            Err(error) => {
                self.report
                    .error(Diagnostic::error(format!("cannot read `{}`: {error}", path.display())));
                None
            }
        }
    }

    /// Returns the file's source, and its items if it is new.
    fn open_file(&mut self, path: &Path, format: Format) -> io::Result<(usize, Option<OpenFile>)> {
        let identity = self.files.identify(path)?;
        if let Some(&source) = self.loaded.get(&identity) {
            return Ok((source, None));
        }
        let bytes = self.files.read(path, self.limits.schema_size.saturating_add(1))?;
        self.read.push(path.to_owned());
        let folder = path.parent().unwrap_or(path).to_owned();
        let open = self.open(self.files.name(path), &bytes, format, folder);
        self.loaded.insert(identity, open.source);
        Ok((open.source, Some(open)))
    }

    fn open(&mut self, name: String, bytes: &[u8], format: Format, folder: PathBuf) -> OpenFile {
        let index = self.unlinked.sources.len();
        let (source, document) = match decode(&name, bytes, self.limits) {
            Ok(text) => {
                let source = Source::new(name, text);
                let document = syntax::read(
                    &source,
                    index,
                    format,
                    self.limits,
                    &mut self.unlinked.uses,
                    &mut self.report,
                );
                (source, document)
            }
            Err(error) => {
                self.report.error(error);
                (Source::new(name, ""), None)
            }
        };
        let syntax::Document { items, root, protocol, .. } = document.unwrap_or_default();
        let keeps_messages = protocol.is_some();
        self.unlinked.sources.push(source);
        self.headers.push(Header { root, protocol });
        OpenFile { source: index, folder, items: items.into_iter(), keeps_messages }
    }

    fn add_items(&mut self, first: OpenFile) {
        let mut stack = vec![first];
        while let Some(open) = stack.last_mut() {
            match open.items.next() {
                Some(Item::Named(named)) => self.unlinked.definitions.push(named),
                Some(Item::Message(message)) => {
                    self.mentions.sources_with_messages.insert(open.source);
                    self.messages.push((message, open.keeps_messages));
                }
                Some(Item::Import(import)) => {
                    if let Some(mut imported) = self.import(&import, &open.folder) {
                        imported.keeps_messages &= open.keeps_messages;
                        stack.push(imported);
                    }
                }
                None => drop(stack.pop()),
            }
        }
    }

    fn import(&mut self, import: &Import, folder: &Path) -> Option<OpenFile> {
        let folders = std::iter::once(folder).chain(self.import_dirs.iter().map(PathBuf::as_path));
        let paths: Vec<_> = folders.map(|folder| import_path(folder, &import.path)).collect();
        let mut reason = None;
        for path in &paths {
            match self.open_file(path, import.format) {
                Ok((source, open)) => {
                    self.mentions.imports.push((import.span, source));
                    return open;
                }
                Err(error)
                    if matches!(
                        error.kind(),
                        io::ErrorKind::NotFound | io::ErrorKind::NotADirectory
                    ) => {}
                Err(error) => {
                    reason = Some(error);
                    break;
                }
            }
        }
        let path = quote(&import.path);
        let error = match reason {
            Some(reason) => Diagnostic::error(format!("cannot import {path}: {reason}")),
            None => {
                let tried: Vec<_> =
                    paths.iter().map(|path| quote(&path.display().to_string())).collect();
                Diagnostic::error(format!("cannot find the import {path}"))
                    .help(format!("looked for {}", tried.join(", ")))
                    .help("add the folder that has it with `import_dir`, or `-I` in avroc")
            }
        };
        self.report.error(error.mark(&self.unlinked.sources[import.span.source], import.span, ""));
        self.unlinked.incomplete.insert(import.span.source);
        None
    }

    pub(crate) fn finish(mut self) -> Result<Linked> {
        let own_messages = self.messages.len();
        self.load_referenced_types();
        let mut mentions = std::mem::take(&mut self.mentions);
        mentions.add_names(&self.unlinked);
        let Self {
            limits, mut report, unlinked, mut headers, mut messages, inputs, mut read, ..
        } = self;
        let roots = headers.iter_mut().filter_map(|header| header.root.as_mut()).collect();
        let all_messages = messages.iter_mut().map(|(message, _)| message).collect();
        let table = link::link(unlinked, roots, all_messages, limits, &mut report);

        read.sort();
        read.dedup();
        let diagnostics = report.into_sorted();
        if diagnostics.iter().any(Diagnostic::is_error) {
            return Err(Error::new(diagnostics, read));
        }
        let protocol = match inputs[..] {
            [(_, source)] => headers[source].protocol.take(),
            _ => None,
        };
        messages.truncate(own_messages);
        let protocol =
            protocol.map(|protocol| Protocol { messages: last_of_each_name(messages), ..protocol });
        let inputs = inputs.into_iter().map(|(path, source)| Input {
            path,
            source,
            root: headers[source].root.take(),
        });
        Ok(Linked {
            table: table.into(),
            inputs: inputs.collect(),
            protocol,
            warnings: diagnostics,
            files: read,
            mentions,
        })
    }
}

/// Returns the text of a schema file, or why it has none.
pub(crate) fn decode<'b>(
    name: &str,
    bytes: &'b [u8],
    limits: &Limits,
) -> Result<&'b str, Diagnostic> {
    if bytes.len() > limits.schema_size {
        let error = Diagnostic::error(format!("the schema text in `{name}` is too large"));
        return Err(error.limit(Limit::SchemaSize, limits));
    }
    if bytes.starts_with(b"Obj\x01") {
        let error = Diagnostic::error(format!("`{name}` is a container file, not a schema"));
        return Err(error.help("`avroc getschema` prints its schema"));
    }
    str::from_utf8(bytes).map_err(|error| {
        let valid = Source::new(name, &String::from_utf8_lossy(&bytes[..error.valid_up_to()]));
        let place = valid.location(valid.text.len());
        Diagnostic::error(format!("the text is not UTF-8 at {place}"))
            .help("save the file as UTF-8, not as UTF-16 or in a legacy encoding")
    })
}

/// Keeps one message of each name. As in Java, a later message takes the place of an earlier one of
/// the same name.
fn last_of_each_name(messages: Vec<(Message, bool)>) -> Vec<Message> {
    let mut positions = HashMap::new();
    let mut unique = Vec::new();
    for (message, _) in messages.into_iter().filter(|&(_, is_kept)| is_kept) {
        let position = *positions.entry(message.name.clone()).or_insert(unique.len());
        if position == unique.len() { unique.push(message) } else { unique[position] = message }
    }
    unique
}
