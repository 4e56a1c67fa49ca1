//! Compares the public API of crates, given as rustdoc's JSON, with that of the last release.
//!
//! `api-check list JSON...` prints the API, an item on each line. `api-check compare RELEASED
//! ACCEPTED JSON...` fails if a line of RELEASED is gone, or if an addition can break a program,
//! unless ACCEPTED has that line.

mod line;

use std::collections::BTreeSet;
use std::error::Error;
use std::process::ExitCode;
use std::{env, fs};

type Api = BTreeSet<String>;
type Result<T> = std::result::Result<T, Box<dyn Error>>;

fn main() -> Result<ExitCode> {
    let arguments: Vec<_> = env::args().skip(1).collect();
    match &arguments.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["list", crates @ ..] => api(crates)?.iter().for_each(|line| println!("{line}")),
        ["compare", released, accepted, crates @ ..] => {
            let (released, accepted, current) = (read(released)?, read(accepted)?, api(crates)?);
            let breaks: Vec<_> =
                breaks(&released, &current).filter(|(_, line)| !accepted.contains(*line)).collect();
            breaks.iter().for_each(|(what, line)| println!("{what}: {line}"));
            println!("{} released items, {} breaks", released.len(), breaks.len());
            if !breaks.is_empty() {
                return Ok(ExitCode::FAILURE);
            }
        }
        _ => return Err("expected `list JSON...` or `compare RELEASED ACCEPTED JSON...`".into()),
    }
    Ok(ExitCode::SUCCESS)
}

fn read(path: &str) -> Result<Api> {
    Ok(fs::read_to_string(path)?.lines().map(String::from).collect())
}

fn api(crates: &[&str]) -> Result<Api> {
    let mut lines = Api::new();
    for json in crates {
        let api = public_api::Builder::from_rustdoc_json(json).omit_blanket_impls(true).build()?;
        lines.extend(api.items().filter_map(line::of));
    }
    // A `const fn` is a function too, so a function may become one.
    let plain: Vec<_> = lines.iter().map(|line| line.replace("pub const fn ", "pub fn ")).collect();
    lines.extend(plain);
    Ok(lines)
}

/// Each difference that can break a program, and its line.
fn breaks<'a>(released: &'a Api, current: &'a Api) -> impl Iterator<Item = (&'a str, &'a String)> {
    let gone = released.difference(current).map(|line| ("gone or changed", line));
    let added = current.difference(released).filter(|line| extends_closed_item(line, released));
    gone.chain(added.map(|line| ("added to an item that programs match, build or implement", line)))
}

/// Whether `line` is a variant of an exhaustive enum, a field of an exhaustive struct or a member
/// of a trait. The last two are harmless beside a private field or with a default, which a line
/// does not show.
fn extends_closed_item(line: &str, released: &Api) -> bool {
    let (owners, member): (&[_], _) =
        match line.strip_prefix("pub ").map(|rest| rest.split_once(' ')) {
            Some(Some(("fn" | "type" | "const", member))) => (&["trait"], member),
            Some(_) => (&["enum", "struct"], &line["pub ".len()..]),
            None => return false,
        };
    let path = member.split(['(', ' ']).next().unwrap_or_default().trim_end_matches(':');
    let Some((owner, _)) = path.rsplit_once("::") else { return false };
    owners.iter().any(|kind| released.contains(&format!("pub {kind} {owner}")))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_removal_or_an_addition_to_a_closed_item_is_a_break() {
        let api = |lines: &[&str]| lines.iter().map(|line| line.to_string()).collect::<Api>();
        let kept = ["pub enum a::E", "#[non_exhaustive] pub enum a::Open", "pub trait a::T"];
        let harmful = ["pub a::E::New(i32)", "pub fn a::T::new()"];
        let harmless = ["pub a::Open::New", "pub fn a::E::new()", "pub struct a::S"];
        let released = api(&[&kept[..], &["pub fn a::gone()"]].concat());
        let current = api(&[&kept[..], &harmful, &harmless].concat());
        let found: Vec<_> = breaks(&released, &current).map(|(_, line)| line).collect();
        assert_eq!(found, ["pub fn a::gone()", harmful[0], harmful[1]]);
    }
}
