//! The other implementation: a child process that answers each line of JSON with another.
//!
//! A request is `{op, schema, items}`, with `reader` or `codec` where it needs them. A reply is
//! `{items}` or `{error}`. An item is a string: text as it is, and bytes in hex.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdin, ChildStdout, Command, Stdio};

use avro_runtime::file::Codec;
use serde_json::{Value as Json, json};

use crate::Result;

#[derive(Clone, Copy, Debug, PartialEq, clap::ValueEnum)]
pub(crate) enum Library {
    Java,
    Fastavro,
}

pub(crate) struct Peer {
    pub(crate) library: Library,
    child: Child,
    requests: ChildStdin,
    replies: BufReader<ChildStdout>,
}

impl Peer {
    pub(crate) fn start(library: Library, command: &[String]) -> Result<Self> {
        let (program, arguments) = command.split_first().ok_or("no command")?;
        let mut command = Command::new(program);
        command.args(arguments).stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut child = command.spawn().map_err(|error| format!("{program}: {error}"))?;
        let requests = child.stdin.take().expect("stdin is piped");
        let replies = BufReader::new(child.stdout.take().expect("stdout is piped"));
        Ok(Self { library, child, requests, replies })
    }

    pub(crate) fn stop(mut self) -> Result {
        drop(self.requests);
        let status = self.child.wait()?;
        if status.success() { Ok(()) } else { Err(format!("the peer ended with {status}").into()) }
    }

    /// The canonical form, and its CRC-64-AVRO (little-endian), MD5 and SHA-256 in hex.
    pub(crate) fn fingerprints(&mut self, schema: &str) -> Result<Vec<String>> {
        self.ask(json!({"op": "fingerprints", "schema": schema, "items": []}))
    }

    /// Decodes each datum and encodes it again.
    pub(crate) fn recode(&mut self, schema: &str, datums: &[Vec<u8>]) -> Result<Vec<Vec<u8>>> {
        from_hex(self.ask(json!({"op": "recode", "schema": schema, "items": to_hex(datums)}))?)
    }

    pub(crate) fn print_json(&mut self, schema: &str, datums: &[Vec<u8>]) -> Result<Vec<String>> {
        self.ask(json!({"op": "print_json", "schema": schema, "items": to_hex(datums)}))
    }

    pub(crate) fn parse_json(&mut self, schema: &str, texts: &[String]) -> Result<Vec<Vec<u8>>> {
        from_hex(self.ask(json!({"op": "parse_json", "schema": schema, "items": texts}))?)
    }

    /// The text of each datum as a date, a decimal or the like of the peer's own language.
    pub(crate) fn print_logical(
        &mut self,
        schema: &str,
        datums: &[Vec<u8>],
    ) -> Result<Vec<String>> {
        self.ask(json!({"op": "print_logical", "schema": schema, "items": to_hex(datums)}))
    }

    /// Each datum as `reader` sees it, encoded with `reader`, or why the peer refused it.
    pub(crate) fn resolve(
        &mut self,
        writer: &str,
        reader: &str,
        datums: &[Vec<u8>],
    ) -> Result<Vec<Result<Vec<u8>>>> {
        let items = to_hex(datums);
        let request = json!({"op": "resolve", "schema": writer, "reader": reader, "items": items});
        let outcome = |item: String| match item.strip_prefix("refused: ") {
            Some(why) => Err(why.into()),
            None => Ok(hex::decode(item)?),
        };
        Ok(self.ask(request)?.into_iter().map(outcome).collect())
    }

    /// How each pair of datums sorts: `-1`, `0`, `1`, or `no order` if it comes to a map.
    pub(crate) fn compare(
        &mut self,
        schema: &str,
        pairs: &[(&Vec<u8>, &Vec<u8>)],
    ) -> Result<Vec<String>> {
        let item = |(left, right): &(_, _)| format!("{},{}", hex::encode(left), hex::encode(right));
        let items: Vec<_> = pairs.iter().map(item).collect();
        self.ask(json!({"op": "compare", "schema": schema, "items": items}))
    }

    /// A container file of several blocks.
    pub(crate) fn write_file(
        &mut self,
        schema: &str,
        codec: Codec,
        datums: &[Vec<u8>],
    ) -> Result<Vec<u8>> {
        let (codec, items) = (codec.name(), to_hex(datums));
        let request = json!({"op": "write_file", "schema": schema, "codec": codec, "items": items});
        Ok(from_hex(self.ask(request)?)?.concat())
    }

    /// The datums of a container file, which the peer reads by the schema in its header.
    pub(crate) fn read_file(&mut self, file: &[u8]) -> Result<Vec<Vec<u8>>> {
        from_hex(self.ask(json!({"op": "read_file", "items": [hex::encode(file)]}))?)
    }

    /// Has fastavro compare the datums with fastavro/expected.py, and encode what it finds there.
    pub(crate) fn expect(&mut self, schema: &str, datums: &[Vec<u8>]) -> Result<Vec<Vec<u8>>> {
        from_hex(self.ask(json!({"op": "expect", "schema": schema, "items": to_hex(datums)}))?)
    }

    fn ask(&mut self, request: Json) -> Result<Vec<String>> {
        self.requests.write_all(format!("{request}\n").as_bytes())?;
        let mut line = String::new();
        if self.replies.read_line(&mut line)? == 0 {
            return Err("the peer ended without a reply".into());
        }
        let mut reply: Json = serde_json::from_str(&line)?;
        match reply["error"].as_str() {
            Some(error) => Err(format!("the peer's {} failed: {error}", request["op"]).into()),
            None => Ok(serde_json::from_value(reply["items"].take())?),
        }
    }
}

fn to_hex(datums: &[Vec<u8>]) -> Vec<String> {
    datums.iter().map(hex::encode).collect()
}

fn from_hex(items: Vec<String>) -> Result<Vec<Vec<u8>>> {
    items.iter().map(|item| Ok(hex::decode(item)?)).collect()
}
