//! Formatting keeps the schema and every token and comment, and a second run changes nothing.

use std::path::{Path, PathBuf};
use std::{fs, io};

use avro_idl::{Compilation, Compiler, Disk, Files, Lexeme, Limits, Result, lexemes};
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngSeed};

use super::format;
use crate::{compile, messages};

/// Between them they use every rule of the grammar. Spaces mark the ends of their tokens.
const SAMPLES: [&str; 3] = [
    r#"@ namespace ( "n" ) protocol P { @ a ( [ 1 , { "k" : -0.50 } , [ ] ] ) record R {
    @ p ( 1 ) int ? @ order ( "ignore" ) a = 0x1F , b ; array < map < R > > c = [ ] ;
    union { null , decimal ( 4 , 2 ) , string } `union` = "//\"" ; } error X { }
    enum E { A , @ s ( 1 ) B } = A ; enum F { } fixed H ( 16 ) ; void f ( ) oneway ;
    @ m ( true ) R g ( int a = 1 , E e ) throws X , Y ; error Y { } }"#,
    "namespace n ; schema array < E > ; enum E { A } fixed H ( 1 ) ;",
    r#"{ "type" : "record" , "name" : "R" , "fields" : [ { "name" : "a" , "type" : [ "null" ,
    "R" ] , "default" : null } , { "name" : "b" , "type" : "float" , "default" : 1e0 ,
    "p" : { } } ] , "q" : [ [ ] , "/*" ] }"#,
];

const COMMENTS: [&str; 12] = [
    "/*c*/",
    "/**/",
    "// c \n",
    "\n// c\n",
    "\n\n/* c */\n\n",
    "/* a\n   b */",
    "\n\t/* a\n\t b\n\n\t*/ ",
    "/** d */",
    "\n      /**\n       * d\n       *   e\n       */\n",
    "\n /** d\n\n    e */",
    "/** d\n\te */\n",
    "/* This one is so long that it pushes whatever is around it past the end of the line. */",
];

/// Returns the tokens and comments, with the margins of comments removed.
fn contents(text: &str) -> Vec<String> {
    let content = |(lexeme, range)| match (lexeme, &text[range]) {
        (Lexeme::Comment | Lexeme::DocComment, comment) => {
            str::lines(comment).map(str::trim).collect::<Vec<_>>().join("\n")
        }
        (_, token) => token.to_owned(),
    };
    let whole_characters =
        |(_, range): &(_, std::ops::Range<usize>)| text.get(range.clone()).is_some();
    lexemes(text).filter(whole_characters).map(content).collect()
}

/// Returns all that a compilation says, docs and properties included.
fn meaning(result: &Result<Compilation>) -> (Vec<String>, Vec<&str>) {
    let json = result.iter().flat_map(|compilation| {
        compilation.schemas().map(|schema| schema.to_json()).chain([compilation.to_json_pretty()])
    });
    (json.collect(), messages(result))
}

#[track_caller]
fn assert_keeps_its_text(text: &str, formatted: &str) {
    assert_eq!(contents(formatted), contents(text), "{text}");
    assert_eq!(format(formatted).unwrap(), formatted, "{text}");
}

#[track_caller]
fn assert_promises(text: &str) {
    let formatted = format(text).unwrap();
    assert_keeps_its_text(text, &formatted);
    let before = compile(text);
    assert!(before.is_ok(), "{before:?}");
    assert_eq!(meaning(&compile(&formatted)), meaning(&before), "{text}");
}

#[test]
fn a_comment_may_stand_between_any_two_tokens() {
    for sample in SAMPLES {
        let tokens: Vec<_> = sample.split_whitespace().collect();
        for at in 0..=tokens.len() {
            for comment in ["/*c*/", "// c\n", "\n/** d\n * e */\n"] {
                assert_promises(&[&tokens[..at], &[comment], &tokens[at..]].concat().join(" "));
            }
        }
    }
}

fn commented_text() -> impl Strategy<Value = String> {
    (select(&SAMPLES[..]), 1..40_u32).prop_flat_map(|(sample, rarity)| {
        let tokens: Vec<_> = sample.split_whitespace().chain([""]).collect();
        let gap = prop_oneof![
            rarity => select(&[" ", " ", "\n", "\n\n\n", "\t"][..]).prop_map(str::to_owned),
            1 => prop::collection::vec(select(&COMMENTS[..]), 1..4).prop_map(|all| all.concat()),
        ];
        prop::collection::vec(gap, tokens.len()).prop_map(move |gaps| {
            gaps.iter().zip(&tokens).flat_map(|(gap, token)| [&**gap, token]).collect::<String>()
        })
    })
}

proptest! {
    #![proptest_config(Config { cases: 400, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn so_may_any_number_of_comments(text in commented_text(), line_end in select(&["\n", "\r\n"][..])) {
        assert_promises(&text.replace('\n', line_end));
    }
}

#[test]
fn json_that_nests_hundreds_of_brackets_deep_is_formatted() {
    let level = |n| {
        format!(r#"{{"type":"record","name":"R{n}",/*{n}*/"fields":[{{"name":"a","type":["null","#)
    };
    let text = (0..120).map(level).collect::<String>() + "\"int\"" + &"]}]}".repeat(120);
    assert_promises(&text);
    assert!(format(&text).unwrap().lines().all(|line| line.len() < 160));
}

/// The disk, as if each file that can be formatted had been.
struct Formatted;

impl Files for Formatted {
    fn identify(&self, path: &Path) -> io::Result<PathBuf> {
        Disk.identify(path)
    }

    fn read(&self, path: &Path, most: usize) -> io::Result<Vec<u8>> {
        let bytes = Disk.read(path, most)?;
        let formatted = avro_idl::format(&self.name(path), &bytes, &Limits::DEFAULT);
        Ok(formatted.map_or(bytes, String::into_bytes))
    }
}

#[test]
#[ignore = "needs AVRO_CORPUS"]
fn the_promises_hold_for_the_corpus() {
    use crate::corpus::{corpus, paths, read_json};
    let manifest = read_json(&corpus().join("manifest.json"));
    let mut formatted_files = 0;
    for entry in manifest["schemas"].as_array().unwrap() {
        let path = corpus().join(entry["path"].as_str().unwrap());
        let text = fs::read_to_string(&path).unwrap();
        match avro_idl::format(&Disk.name(&path), &text, &Limits::DEFAULT) {
            Ok(formatted) => assert_keeps_its_text(&text, &formatted),
            Err(error) => {
                assert_eq!(entry["java_accepts"], false, "{error}");
                continue;
            }
        }
        let compiler = paths(&entry["import_dirs"]).fold(Compiler::new(), Compiler::import_dir);
        let inputs: Vec<_> = paths(&entry["needs"]).chain([path.clone()]).collect();
        let (before, after) =
            (compiler.compile(&inputs), compiler.compile_from(&Formatted, &inputs));
        assert_eq!(meaning(&after), meaning(&before), "{path:?}");
        formatted_files += 1;
    }
    println!("{formatted_files} files");
    assert!(formatted_files > 400);
}
