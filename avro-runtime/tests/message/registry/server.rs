//! A stand-in for a registry: an HTTP server on loopback that answers as a test tells it to.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::TcpListener;
use std::sync::{Arc, Mutex};
use std::thread;

use serde_json::{Value, json};

#[derive(Clone, Debug)]
pub(crate) struct Request {
    /// The method and the target: `GET /schemas/ids/1`.
    pub(crate) line: String,
    /// A body that is no JSON is a string here.
    pub(crate) body: Value,
    headers: Vec<(String, String)>,
}

impl Request {
    pub(crate) fn header(&self, name: &str) -> Option<&str> {
        let found = self.headers.iter().find(|(key, _)| key.eq_ignore_ascii_case(name));
        found.map(|(_, value)| value.trim())
    }

    pub(crate) fn read(stream: impl Read) -> io::Result<Self> {
        let mut stream = BufReader::new(stream);
        let lines = stream.by_ref().lines();
        let head = lines.take_while(|line| !line.as_ref().is_ok_and(String::is_empty));
        let head: Vec<_> = head.collect::<io::Result<_>>()?;
        let (line, headers) = head.split_first().ok_or(io::ErrorKind::UnexpectedEof)?;
        let headers = headers.iter().filter_map(|header| header.split_once(':'));
        let mut request = Self {
            line: line.trim_end_matches(" HTTP/1.1").to_owned(),
            headers: headers.map(|(name, value)| (name.to_owned(), value.to_owned())).collect(),
            body: Value::Null,
        };
        if let Some(length) = request.header("content-length") {
            let text = io::read_to_string(stream.take(length.parse().unwrap()))?;
            request.body = serde_json::from_str(&text).unwrap_or(Value::String(text));
        }
        Ok(request)
    }
}

pub(crate) struct Server {
    pub(crate) url: String,
    requests: Arc<Mutex<Vec<Request>>>,
}

impl Server {
    /// `answer` gets each request and how many came before it, and gives the bytes to send. The
    /// connection is closed after them.
    pub(crate) fn start(
        answer: impl Fn(&Request, usize) -> String + Send + Sync + 'static,
    ) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let url = format!("http://{}", listener.local_addr().unwrap());
        let requests = Arc::new(Mutex::new(Vec::new()));
        let (log, answer) = (Arc::clone(&requests), Arc::new(answer));
        thread::spawn(move || {
            for mut stream in listener.incoming().flatten() {
                let (log, answer) = (Arc::clone(&log), Arc::clone(&answer));
                thread::spawn(move || {
                    let request = Request::read(&stream)?;
                    let mut log = log.lock().unwrap();
                    let earlier = log.len();
                    log.push(request.clone());
                    drop(log);
                    stream.write_all(answer(&request, earlier).as_bytes())
                });
            }
        });
        Self { url, requests }
    }

    /// Answers each of these request lines with its JSON, and any other with "schema not found".
    pub(crate) fn with_routes<L: Into<String>>(
        routes: impl IntoIterator<Item = (L, Value)>,
    ) -> Self {
        let routes: Vec<(String, _)> =
            routes.into_iter().map(|(line, reply)| (line.into(), reply)).collect();
        Self::start(move |request, _| match routes.iter().find(|(line, _)| *line == request.line) {
            Some((_, reply)) => ok(reply),
            None => failure(404, 40403, "Schema not found"),
        })
    }

    pub(crate) fn requests(&self) -> Vec<Request> {
        self.requests.lock().unwrap().clone()
    }

    pub(crate) fn lines(&self) -> Vec<String> {
        self.requests().into_iter().map(|request| request.line).collect()
    }
}

/// `headers` are whole lines.
pub(crate) fn response(status: u16, headers: &str, body: &str) -> String {
    let length = body.len();
    format!(
        "HTTP/1.1 {status} -\r\nConnection: close\r\nContent-Length: {length}\r\n{headers}\r\n{body}"
    )
}

pub(crate) fn ok(body: &Value) -> String {
    response(200, "Content-Type: application/vnd.schemaregistry.v1+json\r\n", &body.to_string())
}

pub(crate) fn failure(status: u16, code: u32, message: &str) -> String {
    response(status, "", &json!({ "error_code": code, "message": message }).to_string())
}
