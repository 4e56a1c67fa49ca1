//! What the editor tells the server.

use gen_lsp_types as lsp;
use lsp::LspNotificationMethod as Method;
use lsp::TextDocumentContentChangeEvent::TextDocumentContentChangeWholeDocument as WholeText;
use lsp_server::Notification;
use serde_json::from_value;

use super::server::Server;
use super::translate::{Document, path};
use crate::failure::{Failure, Result};

impl Server {
    /// A notification has no answer, so a faulty one is reported where editors keep their log.
    pub(super) fn take_notice(&mut self, notification: Notification) {
        let method = notification.method.clone();
        if let Err(failure) = self.try_take_notice(notification) {
            failure.help(format!("`{method}` is ignored")).report();
        }
    }

    fn try_take_notice(&mut self, Notification { method, params }: Notification) -> Result {
        match Method::from(&*method) {
            Method::TextDocumentDidOpen => {
                let lsp::DidOpenTextDocumentParams { text_document: it } = from_value(params)?;
                self.set_text(it.uri, it.version, &it.text);
                self.needs_refresh |= !self.client.watches_files;
            }
            Method::TextDocumentDidChange => {
                let params: lsp::DidChangeTextDocumentParams = from_value(params)?;
                let Some(WholeText(change)) = params.content_changes.last() else {
                    return Err(Failure::input(
                        "the server asked for the whole text of each change",
                    ));
                };
                let document = params.text_document;
                self.set_text(
                    document.text_document_identifier.uri,
                    document.version,
                    &change.text,
                );
            }
            Method::TextDocumentDidClose => {
                let params: lsp::DidCloseTextDocumentParams = from_value(params)?;
                let path = path(&params.text_document.uri);
                self.documents.remove(&path);
                self.workspace.close(&path);
                self.needs_refresh = true;
            }
            Method::TextDocumentDidSave => self.needs_refresh |= !self.client.watches_files,
            Method::WorkspaceDidChangeWatchedFiles => self.needs_refresh = true,
            Method::WorkspaceDidChangeWorkspaceFolders => {
                let lsp::DidChangeWorkspaceFoldersParams { event } = from_value(params)?;
                let folders = &mut self.client.folders;
                folders
                    .retain(|folder| event.removed.iter().all(|gone| path(&gone.uri) != *folder));
                folders.extend(event.added.iter().map(|added| path(&added.uri)));
                self.workspace.set_folders(folders.clone());
            }
            _ => {}
        }
        Ok(())
    }

    fn set_text(&mut self, uri: lsp::Uri, version: i32, text: &str) {
        let path = path(&uri);
        self.workspace.open(&path, text);
        self.documents.insert(path, Document { uri, version });
    }
}
