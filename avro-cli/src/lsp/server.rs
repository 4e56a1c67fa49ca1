//! The server's state, and its loop.

use std::collections::HashMap;
use std::path::PathBuf;

use avro_analysis::Workspace;
use gen_lsp_types as lsp;
use lsp::{Notification as _, Request as _};
use lsp_server::{Connection, ErrorCode, Message, Notification, Response};

use super::handshake::Client;
use super::translate::{Document, Translator};

pub(super) enum Ending {
    AfterShutdown,
    Abrupt,
}

pub(super) struct Server {
    connection: Connection,
    pub(super) client: Client,
    pub(super) workspace: Workspace,
    pub(super) documents: HashMap<PathBuf, Document>,
    /// Whether the disk may have changed. One look then serves a burst of changes.
    pub(super) needs_refresh: bool,
    /// What the editor shows for each file, where that is anything or the file is open.
    published: HashMap<PathBuf, lsp::PublishDiagnosticsParams>,
}

impl Server {
    pub(super) fn new(connection: Connection, mut workspace: Workspace, client: Client) -> Self {
        workspace.set_folders(client.folders.clone());
        let (documents, published) = Default::default();
        Self { connection, client, workspace, documents, needs_refresh: false, published }
    }

    pub(super) fn serve(mut self) -> Ending {
        while let Some(message) = self.next_message() {
            match message {
                Message::Request(request)
                    if request.method == lsp::ShutdownRequest::METHOD.as_str() =>
                {
                    self.send(Response::new_ok(request.id, ()));
                    return self.await_exit();
                }
                Message::Request(request) => {
                    self.refresh_if_needed();
                    let response = self.answer(request);
                    self.send(response);
                }
                Message::Notification(notification) => self.take_notice(notification),
                Message::Response(_) => {}
            }
        }
        Ending::Abrupt
    }

    /// Checks files until a message comes. The messages end with `exit`, or with the input.
    fn next_message(&mut self) -> Option<Message> {
        loop {
            match self.connection.receiver.try_recv() {
                Ok(message) => return Some(message),
                Err(error) if error.is_disconnected() => return None,
                Err(_) if self.publish_next() => {}
                Err(_) => return self.connection.receiver.recv().ok(),
            }
        }
    }

    fn await_exit(&self) -> Ending {
        for message in &self.connection.receiver {
            if let Message::Request(request) = message {
                let (code, reason) = (ErrorCode::InvalidRequest, "the server has been shut down");
                self.send(Response::new_err(request.id, code as i32, reason.to_owned()));
            }
        }
        Ending::AfterShutdown
    }

    fn refresh_if_needed(&mut self) {
        if std::mem::take(&mut self.needs_refresh) {
            self.workspace.refresh();
        }
    }

    /// Checks one file, and tells the editor if that changes anything. Returns whether there was one.
    fn publish_next(&mut self) -> bool {
        self.refresh_if_needed();
        let Some((path, problems)) = self.workspace.check_next() else { return false };
        let (translator, shown) = (self.translator(), self.published.get(&path));
        let uri = translator.uri(&path).or_else(|| Some(shown?.uri.clone()));
        let diagnostics =
            problems.iter().filter_map(|it| translator.diagnostic(&path, it)).collect();
        let version = self.documents.get(&path).map(|document| document.version);
        let Some(uri) = uri else { return true };
        let params = lsp::PublishDiagnosticsParams { uri, version, diagnostics };

        let is_nothing = params.diagnostics.is_empty() && version.is_none();
        if shown.map_or(!is_nothing, |shown| *shown != params) {
            let method = lsp::PublishDiagnosticsNotification::METHOD.to_string();
            self.send(Notification::new(method, &params));
        }
        if is_nothing {
            self.published.remove(&path);
        } else {
            self.published.insert(path, params);
        }
        true
    }

    pub(super) fn translator(&self) -> Translator<'_> {
        Translator::new(&self.workspace, &self.documents)
    }

    fn send(&self, message: impl Into<Message>) {
        // If the editor has gone, so has the input, and the loop ends.
        let _ = self.connection.sender.send(message.into());
    }
}
