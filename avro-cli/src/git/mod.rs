//! The files of a commit, as the compiler's source of inputs and imports. Nothing is checked out.

mod repository;

use std::collections::{BTreeMap, HashSet};
use std::io::{self, ErrorKind};
use std::path::{Component, Path, PathBuf};
use std::rc::Rc;
use std::{env, fs};

use avro_idl::{Disk, Files, has_schema_extension};
use repository::{Entry, Kind, Repository};

use crate::failure::{Failure, Result};

/// As many links as Linux follows in one path.
const MOST_LINKS: usize = 40;

/// The file system as it was at a commit. What lies outside the repository is as it is now.
pub(crate) struct Commit {
    /// As the user has spelt it.
    revision: String,
    top: Rc<Repository>,
    /// By absolute path, with the contents of submodules.
    entries: BTreeMap<PathBuf, (Entry, Rc<Repository>)>,
    /// The submodules whose commit is not here.
    absent: Vec<PathBuf>,
    /// Folders in the repository that no commit has, such as a build's downloads.
    ignored: Vec<PathBuf>,
}

impl Commit {
    /// Opens `revision` of the repository that `path` is in, or would be in if it existed.
    pub(crate) fn open(revision: &str, path: &Path) -> Result<Self> {
        let path = std::path::absolute(path)?;
        let top = Rc::new(Repository::around(
            path.ancestors().find(|folder| folder.is_dir()).unwrap_or(&path),
        )?);
        let Some(id) = top.commit(revision)? else {
            let failure =
                Failure::input(format!("`{revision}` is no commit of `{}`", top.root.display()));
            return Err(failure.help(
                "a clone in CI often has only the newest commit: fetch the other, as with `fetch-depth: 0` on GitHub",
            ));
        };
        let (entries, absent, ignored) = Default::default();
        let mut commit =
            Self { revision: revision.to_owned(), top: Rc::clone(&top), entries, absent, ignored };
        commit.add(&top, &id)?;
        Ok(commit)
    }

    fn add(&mut self, repository: &Rc<Repository>, commit: &str) -> io::Result<()> {
        for (path, entry) in repository.entries(commit)? {
            if entry.kind == Kind::Submodule {
                let inner = Repository::around(&path).ok().filter(|inner| inner.root == path);
                if inner.is_none_or(|inner| self.add(&Rc::new(inner), &entry.id).is_err()) {
                    self.absent.push(path.clone());
                }
            }
            self.entries.insert(path, (entry, Rc::clone(repository)));
        }
        Ok(())
    }

    /// Takes an import folder from the disk, if git ignores it and the commit lacks it.
    pub(crate) fn keep_if_ignored(&mut self, folder: &Path) -> io::Result<()> {
        if let Ok(folder) = self.resolve(folder)
            && self.holds(&folder)
            && !self.is_dir(&folder)
            && self.top.ignores(&folder)?
        {
            self.ignored.push(folder);
        }
        Ok(())
    }

    /// Returns whether the commit, and not the disk, says what is at a resolved path.
    fn holds(&self, path: &Path) -> bool {
        path.starts_with(&self.top.root)
            && !self.ignored.iter().any(|folder| path.starts_with(folder))
    }

    /// Returns whether the repository would have `path`, so that it has a past at all.
    pub(crate) fn covers(&self, path: &Path) -> io::Result<bool> {
        Ok(self.holds(&self.resolve(path)?))
    }

    /// Returns `path` as an absolute one with no links, whether or not it exists.
    fn resolve(&self, path: &Path) -> io::Result<PathBuf> {
        let mut rest = env::current_dir()?.join(path);
        'links: for _ in 0..MOST_LINKS {
            let (mut resolved, mut components) = (PathBuf::new(), rest.components());
            while let Some(component) = components.next() {
                if component == Component::ParentDir {
                    resolved.pop();
                    continue;
                }
                resolved.push(component);
                if let Some(target) = self.link(&resolved)? {
                    rest = resolved.with_file_name("").join(target).join(components.as_path());
                    continue 'links;
                }
            }
            return Ok(resolved);
        }
        Err(io::Error::other("there are too many symbolic links"))
    }

    fn link(&self, path: &Path) -> io::Result<Option<PathBuf>> {
        if !self.holds(path) {
            return Ok(fs::read_link(path).ok());
        }
        match self.entries.get(path) {
            Some((Entry { kind: Kind::Link, id }, repository)) => {
                Ok(Some(repository::path_from(&repository.read(id, 4 << 10)?)))
            }
            _ if self.absent.iter().any(|submodule| submodule == path) => {
                Err(io::Error::other(format!(
                    "the submodule `{}` lacks the commit that `{}` has for it; fetch that in the submodule",
                    path.display(),
                    self.revision
                )))
            }
            _ => Ok(None),
        }
    }

    /// Adds the schemas under `folder`, as the disk would list them.
    fn walk(
        &self,
        folder: &Path,
        open: &mut HashSet<PathBuf>,
        found: &mut Vec<io::Result<PathBuf>>,
    ) -> io::Result<()> {
        let real = self.resolve(folder)?;
        if !self.holds(&real) {
            found.extend(Disk.schemas_in(folder));
            return Ok(());
        }
        // A link in a circle hides no schema.
        if !open.insert(real.clone()) {
            return Ok(());
        }
        let inside = self.entries.range(real.clone()..);
        for (inner, (entry, _)) in
            inside.map_while(|(path, entry)| Some((path.strip_prefix(&real).ok()?, entry)))
        {
            if inner.iter().any(|part| part.as_encoded_bytes().starts_with(b".")) {
                continue;
            }
            let path = folder.join(inner);
            match entry.kind {
                Kind::Folder => {}
                Kind::Submodule => found.extend(self.resolve(&path).err().map(Err)),
                Kind::Link if self.is_dir(&path) => self.walk(&path, open, found)?,
                Kind::Link | Kind::File => {
                    found.extend(has_schema_extension(&path).then_some(Ok(path)))
                }
            }
        }
        open.remove(&real);
        Ok(())
    }
}

impl Files for Commit {
    fn identify(&self, path: &Path) -> io::Result<PathBuf> {
        let path = self.resolve(path)?;
        match self.holds(&path) {
            true if self.entries.contains_key(&path) => Ok(path),
            true => Err(ErrorKind::NotFound.into()),
            false => Disk.identify(&path),
        }
    }

    fn read(&self, path: &Path, most: usize) -> io::Result<Vec<u8>> {
        let path = self.identify(path)?;
        match self.entries.get(&path) {
            Some((Entry { kind: Kind::File, id }, repository)) => repository.read(id, most),
            Some(_) => Err(ErrorKind::IsADirectory.into()),
            None => Disk.read(&path, most),
        }
    }

    fn is_dir(&self, path: &Path) -> bool {
        self.resolve(path).is_ok_and(|path| match self.entries.get(&path) {
            Some((entry, _)) => matches!(entry.kind, Kind::Folder | Kind::Submodule),
            None => path == self.top.root || (!self.holds(&path) && path.is_dir()),
        })
    }

    fn schemas_in(&self, folder: &Path) -> Vec<io::Result<PathBuf>> {
        let mut found = Vec::new();
        let outcome = self.walk(folder, &mut HashSet::new(), &mut found);
        found.extend(outcome.err().map(Err));
        found
    }

    /// Names a file as `git show` does.
    fn name(&self, path: &Path) -> String {
        let real = self.resolve(path).ok().filter(|real| self.holds(real));
        match real.as_ref().and_then(|real| real.strip_prefix(&self.top.root).ok()) {
            Some(inner) => format!("{}:{}", self.revision, inner.display()),
            None => path.display().to_string(),
        }
    }
}
