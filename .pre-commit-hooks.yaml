# Hooks for https://pre-commit.com; see docs/tooling.md. They run the `avroc` on the PATH, since
# `language: rust` installs the crate at the top of the repository, and a workspace has none.
- id: avroc-fmt
  name: avroc fmt
  description: Formats Avro schemas.
  entry: avroc fmt
  language: system
  files: (?i)\.(avdl|avsc|avpr)$

# A change to one file can break another, so these two take whole folders, from `args`.
- id: avroc-check
  name: avroc check
  description: Checks that Avro schemas are valid.
  entry: avroc check
  language: system
  files: (?i)\.(avdl|avsc|avpr)$
  pass_filenames: false
  args: [.]

- id: avroc-lint
  name: avroc lint
  description: Finds Avro schemas that are valid but will hurt.
  entry: avroc lint
  language: system
  files: (?i)(\.(avdl|avsc|avpr)|(^|/)avroc\.toml)$
  pass_filenames: false
  args: [.]
