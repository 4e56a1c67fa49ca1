//! `avroc lsp` over its standard streams. What it answers is tested in `avro-analysis`; this is
//! about the translation.

use std::fs;
use std::io::BufReader;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use gen_lsp_types::Uri;
use lsp_server::{Message, Notification, Request, ResponseError};
use serde_json::{Value, json};
use tempfile::TempDir;

/// Only a server that hangs takes this long.
const PATIENCE: Duration = Duration::from_secs(60);

struct Editor {
    dir: TempDir,
    server: Child,
    messages: Receiver<Message>,
    version: i32,
}

impl Editor {
    fn start(files: &[(&str, &str)], capabilities: Value) -> Self {
        let dir = tempfile::Builder::new().prefix("a b é").tempdir().unwrap();
        for (name, text) in files {
            fs::write(dir.path().join(name), text).unwrap();
        }
        let mut command = Command::new(env!("CARGO_BIN_EXE_avroc"));
        command.args(["lsp", "--stdio"]).stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut server = command.stderr(Stdio::null()).spawn().unwrap();
        let (mut output, (sender, messages)) =
            (BufReader::new(server.stdout.take().unwrap()), channel());
        std::thread::spawn(move || {
            while let Ok(Some(message)) = Message::read(&mut output)
                && sender.send(message).is_ok()
            {}
        });
        let mut editor = Self { dir, server, messages, version: 0 };
        let params = json!({"rootUri": editor.uri(""), "capabilities": capabilities});
        let result = editor.request("initialize", params).unwrap();
        assert_eq!(result["capabilities"]["positionEncoding"], "utf-16");
        editor.notify("initialized", json!({}));
        editor
    }

    fn uri(&self, name: &str) -> String {
        match name.contains(':') {
            true => name.to_owned(),
            false => Uri::from_file_path(self.dir.path().join(name)).unwrap().into(),
        }
    }

    fn send(&mut self, message: impl Into<Message>) {
        message.into().write(self.server.stdin.as_mut().unwrap()).unwrap();
    }

    fn notify(&mut self, method: &str, params: Value) {
        self.send(Notification::new(method.to_owned(), params));
    }

    fn wait_for<T>(&self, pick: impl Fn(Message) -> Option<T>) -> T {
        std::iter::repeat_with(|| self.messages.recv_timeout(PATIENCE).unwrap())
            .find_map(pick)
            .unwrap()
    }

    fn request(&mut self, method: &str, params: Value) -> Result<Value, ResponseError> {
        self.send(Request::new(1.into(), method.to_owned(), params));
        self.wait_for(|message| match message {
            Message::Response(response) => Some(response.response_result),
            _ => None,
        })
    }

    /// Asks about a place, with further parameters.
    fn ask(
        &mut self,
        method: &str,
        (name, line, column): (&str, u32, u32),
        mut params: Value,
    ) -> Result<Value, ResponseError> {
        params["textDocument"] = json!({"uri": self.uri(name)});
        params["position"] = json!({"line": line, "character": column});
        self.request(&format!("textDocument/{method}"), params)
    }

    fn open(&mut self, name: &str, text: &str) {
        let document =
            json!({"uri": self.uri(name), "languageId": "avdl", "version": 0, "text": text});
        self.notify("textDocument/didOpen", json!({"textDocument": document}));
    }

    fn change(&mut self, name: &str, text: &str) {
        self.version += 1;
        let document = json!({"uri": self.uri(name), "version": self.version});
        let params = json!({"textDocument": document, "contentChanges": [{"text": text}]});
        self.notify("textDocument/didChange", params);
    }

    fn close(&mut self, name: &str) {
        self.notify("textDocument/didClose", json!({"textDocument": {"uri": self.uri(name)}}));
    }

    fn next_diagnostics(&self, name: &str) -> Value {
        self.wait_for(|message| match message {
            Message::Notification(it) if it.params["uri"] == self.uri(name) => {
                Some(it.params["diagnostics"].clone())
            }
            _ => None,
        })
    }
}

impl Drop for Editor {
    fn drop(&mut self) {
        let _ = self.server.kill();
        let _ = self.server.wait();
    }
}

fn range(line: u32, start: u32, end: u32) -> Value {
    json!({"start": {"line": line, "character": start}, "end": {"line": line, "character": end}})
}

#[test]
fn columns_count_utf16_with_any_line_end_or_byte_order_mark() {
    let mut editor = Editor::start(&[("b.avdl", "\u{feff}/*😀*/ record B {}")], json!({}));
    let definition = json!({"uri": editor.uri("b.avdl"), "range": range(0, 14, 15)});
    editor.open("a.avdl", "");
    editor.next_diagnostics("a.avdl");
    for (start, line, shift) in
        [("", 0, 0), ("\u{feff}", 0, 1), ("//\r\n\r\n", 2, 0), ("//\r", 1, 0)]
    {
        editor.change("a.avdl", &format!("{start}/*😀é*/ record A {{ B b; Nope c; }}"));
        assert_eq!(
            editor.next_diagnostics("a.avdl")[0]["range"],
            range(line, 24 + shift, 28 + shift)
        );
        assert_eq!(
            editor.ask("definition", ("a.avdl", line, 19 + shift), json!({})).unwrap(),
            definition
        );
        // Inside a surrogate pair, past the end of the line, and past the end of the text.
        for place in [("a.avdl", line, 3 + shift), ("a.avdl", line, u32::MAX), ("a.avdl", 9, 0)] {
            assert_eq!(editor.ask("hover", place, json!({})).unwrap(), Value::Null);
        }
    }
}

#[test]
fn diagnostics_follow_unsaved_texts_and_the_disk() {
    let files = [("a.avdl", "record A { B b; }"), ("b.avdl", "record B {}")];
    let watches = json!({"workspace": {"didChangeWatchedFiles": {"dynamicRegistration": true}}});
    let mut editor = Editor::start(&files, watches);
    editor.wait_for(|message| {
        matches!(message, Message::Request(it) if it.method == "client/registerCapability")
            .then_some(())
    });

    editor.open("b.avdl", "record Other {}");
    let error = &editor.next_diagnostics("a.avdl")[0];
    assert_eq!(error["message"], "unknown type `B`\nhelp: did you mean `A`?");
    assert_eq!(error["severity"], 1);
    editor.close("b.avdl");
    assert_eq!(editor.next_diagnostics("a.avdl"), json!([]));

    fs::remove_file(editor.dir.path().join("b.avdl")).unwrap();
    let changes = json!({"changes": [{"uri": editor.uri("b.avdl"), "type": 3}]});
    editor.notify("workspace/didChangeWatchedFiles", changes);
    assert_eq!(editor.next_diagnostics("a.avdl")[0], *error);
}

#[test]
fn a_text_that_is_no_file_gets_lints_and_fixes_until_it_is_closed() {
    let (mut editor, name) = (Editor::start(&[], json!({})), "untitled:Untitled-1");
    editor.open(name, "record A {\n  int? a;\n}");
    let lint = &editor.next_diagnostics(name)[0];
    assert_eq!((&lint["code"], &lint["severity"]), (&json!("nullable-without-default"), &json!(2)));

    let on_line = |line| json!({"range": range(line, 0, 0), "context": {"diagnostics": []}});
    let actions = editor.ask("codeAction", (name, 0, 0), on_line(1)).unwrap();
    assert_eq!(
        actions[0]["edit"]["changes"][name],
        json!([{"range": range(1, 8, 8), "newText": " = null"}])
    );
    assert_eq!(editor.ask("codeAction", (name, 0, 0), on_line(0)).unwrap(), json!([]));
    editor.close(name);
    assert_eq!(editor.next_diagnostics(name), json!([]));
}

#[test]
fn edits_have_the_files_line_ends_and_fit_what_is_on_the_disk_now() {
    let mut editor = Editor::start(&[("b.avdl", "record B { A a; }")], json!({}));
    editor.open("a.avdl", "record A {\r\nint a;\r\n}\r\n");
    let options = json!({"options": {"tabSize": 8, "insertSpaces": false}});
    assert_eq!(
        editor.ask("formatting", ("a.avdl", 0, 0), options).unwrap()[0]["newText"],
        "  int a;\r\n"
    );

    fs::write(editor.dir.path().join("b.avdl"), "\nrecord B { A a; }").unwrap();
    assert_eq!(editor.ask("prepareRename", ("a.avdl", 0, 7), json!({})).unwrap(), range(0, 7, 8));
    let changes =
        &editor.ask("rename", ("a.avdl", 0, 7), json!({"newName": "Z"})).unwrap()["changes"];
    assert_eq!(changes[editor.uri("a.avdl")][0]["newText"], "@aliases([\"A\"])\r\n");
    assert_eq!(changes[editor.uri("b.avdl")], json!([{"range": range(1, 11, 12), "newText": "Z"}]));
    let refusal = editor.ask("rename", ("a.avdl", 0, 7), json!({"newName": "B"})).unwrap_err();
    assert_eq!((refusal.code, &*refusal.message), (-32803, "the name `B` is taken"));
}

#[test]
fn answers_take_the_form_that_the_editor_can_show() {
    let files = [("a.avdl", "/** ![x](y) <b> */ record A { string a = \"```\"; int b; }")];
    let code = "record A {\n  string a = \"```\";\n  int b;\n}";
    let capabilities = json!({"textDocument": {
        "hover": {"contentFormat": ["markdown"]},
        "documentSymbol": {"hierarchicalDocumentSymbolSupport": true},
    }});
    let (mut plain, mut rich) =
        (Editor::start(&files, json!({})), Editor::start(&files, capabilities));
    let ask =
        |editor: &mut Editor, method| editor.ask(method, ("a.avdl", 0, 26), json!({})).unwrap();
    assert_eq!(ask(&mut plain, "hover")["contents"]["value"], format!("{code}\n\n![x](y) <b>"));
    assert_eq!(
        ask(&mut rich, "hover")["contents"]["value"],
        format!("````avdl\n{code}\n````\n\n!\\[x\\](y) \\<b\\>")
    );
    assert_eq!(ask(&mut plain, "documentSymbol")[2]["containerName"], "A");
    assert_eq!(ask(&mut rich, "documentSymbol")[0]["children"][1]["name"], "b");
}

#[test]
fn a_faulty_message_is_refused_and_the_server_goes_on() {
    let mut editor = Editor::start(&[], json!({}));
    editor.notify("textDocument/didOpen", json!({"textDocument": 1}));
    assert_eq!(editor.request("textDocument/hover", json!({})).unwrap_err().code, -32602);
    assert_eq!(editor.request("no/such", json!({})).unwrap_err().code, -32601);
    assert_eq!(editor.ask("hover", ("absent.avdl", 0, 0), json!({})).unwrap(), Value::Null);
    assert_eq!(editor.request("shutdown", Value::Null).unwrap(), Value::Null);
    assert_eq!(editor.request("workspace/symbol", json!({"query": ""})).unwrap_err().code, -32600);
    editor.notify("exit", Value::Null);
    assert_eq!(editor.server.wait().unwrap().code(), Some(0));
}

#[test]
fn leaving_with_no_shutdown_is_a_failure() {
    for says_exit in [true, false] {
        let mut editor = Editor::start(&[], json!({}));
        if says_exit {
            editor.notify("exit", Value::Null);
        }
        assert_eq!(editor.server.wait().unwrap().code(), Some(1));
    }
}
