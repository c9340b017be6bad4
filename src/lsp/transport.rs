//! Stands between standard input and tower-lsp, which quits at the first frame that it does not like.

use serde::Deserialize;
use serde_json::{Value, json};
use std::io::{self, BufRead, Read, Write};
use std::pin::Pin;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::task::{Context, Poll};
use tokio::io::{AsyncWrite, AsyncWriteExt, DuplexStream};
use tower_lsp::jsonrpc::{ErrorCode, Request, Response};

/// Room for a file at the size limit with every byte escaped a few times over.
pub const MAX_FRAME_BYTES: usize = 32 * 1024 * 1024;
const MAX_HEADER_BYTES: u64 = 8 * 1024;
/// Stands in for an oversized `didOpen` or `didChange`, so that the document is refused and not left stale.
pub const TOO_LARGE: &str = "agentmd/tooLarge";

/// A request that is passed on as a notification that holds its id, and is answered with `respond`. tower-lsp would
/// build the answer as a tree of values, ten times the size of its text.
pub const INVENTORY: &str = "agentmd/inventory";

/// What one frame of input amounts to.
#[derive(Debug, PartialEq)]
pub enum Frame {
    Message {
        body: String,
        is_shutdown: bool,
    },
    /// It is answered with this error, and the server goes on.
    Refused(Value),
    Exit,
}

/// `None` at the end of input. An error means that the framing is lost.
pub fn read_frame(input: &mut impl BufRead) -> io::Result<Option<Frame>> {
    let Some(length) = read_length(input)? else { return Ok(None) };
    let is_too_large = length > MAX_FRAME_BYTES as u64;
    let kept = if is_too_large { MAX_HEADER_BYTES } else { length };
    let mut body = Vec::with_capacity(kept.min(1 << 21) as usize);
    let read = input.by_ref().take(kept).read_to_end(&mut body)? as u64;
    let skipped = io::copy(&mut input.by_ref().take(length - kept), &mut io::sink())?;
    if read + skipped < length {
        return Err(io::Error::other("the input ends inside a frame"));
    }
    let body = String::from_utf8(body).unwrap_or_else(|error| String::from_utf8_lossy(error.as_bytes()).into_owned());
    Ok(Some(if is_too_large { too_large(&body) } else { vet(&body) }))
}

/// Reads a frame's headers, and gives the length of its body. `None` at the end of input.
fn read_length(input: &mut impl BufRead) -> io::Result<Option<u64>> {
    let mut length = None;
    let mut has_header = false;
    let mut headers = input.by_ref().take(MAX_HEADER_BYTES);
    loop {
        let mut line = Vec::new();
        if headers.read_until(b'\n', &mut line)? == 0 {
            if has_header || headers.limit() == 0 {
                return Err(io::Error::other("a header does not end"));
            }
            return Ok(None);
        }
        let line = String::from_utf8_lossy(&line);
        let is_blank = line.trim().is_empty();
        if is_blank && has_header {
            return length.map(Some).ok_or_else(|| io::Error::other("a frame has no usable Content-Length"));
        }
        has_header |= !is_blank;
        if let Some((name, value)) = line.split_once(':')
            && name.trim().eq_ignore_ascii_case("content-length")
        {
            length = value.trim().parse().ok();
        }
    }
}

fn refusal(id: &Value, code: ErrorCode, message: &str) -> Frame {
    let id = if id.is_i64() || id.is_string() { id } else { &Value::Null };
    Frame::Refused(json!({ "jsonrpc": "2.0", "id": id, "error": { "code": code.code(), "message": message } }))
}

/// What is passed on is written anew, so that it is exactly what was vetted.
fn vet(body: &str) -> Frame {
    let parsed = serde_json::from_str::<Value>(body).or_else(|_| serde_json::from_str(&without_lone_surrogates(body)));
    let Ok(mut message) = parsed else {
        return refusal(&Value::Null, ErrorCode::ParseError, "The frame is not valid JSON");
    };
    // Taken out so that checking the rest does not copy them.
    let params = message.as_object_mut().and_then(|message| message.remove("params"));
    if !is_json_rpc(&message) {
        return refusal(&message["id"], ErrorCode::InvalidRequest, "The frame is no JSON-RPC 2.0 message");
    }
    let method = message["method"].as_str().unwrap_or_default().to_owned();
    let needs_object = method == "initialized" || method.starts_with("agentmd/");
    match (method.as_str(), params) {
        ("exit", _) => return Frame::Exit,
        // tower-lsp turns `shutdown` down if it has parameters, even null ones.
        ("shutdown", _) => {}
        (INVENTORY, _) => message = json!({ "jsonrpc": "2.0", "method": INVENTORY, "params": { "id": message["id"] } }),
        (_, None | Some(Value::Null)) if needs_object => message["params"] = json!({}),
        (_, Some(params)) => message["params"] = params,
        (_, None) => {}
    }
    Frame::Message { body: message.to_string(), is_shutdown: method == "shutdown" }
}

fn is_json_rpc(message: &Value) -> bool {
    match message.get("method") {
        Some(_) => Request::deserialize(message).is_ok(),
        None => message.is_object() && Response::deserialize(message).is_ok(),
    }
}

/// `start` is the beginning of a frame that is over the limit.
fn too_large(start: &str) -> Frame {
    let id = field_in(start, "id");
    if let (None, Some(uri)) = (&id, field_in(start, "uri")) {
        let params = json!({ "uri": uri, "version": field_in(start, "version").unwrap_or(json!(0)) });
        let message = json!({ "jsonrpc": "2.0", "method": TOO_LARGE, "params": params });
        return Frame::Message { body: message.to_string(), is_shutdown: false };
    }
    let message = format!("The frame is over the limit of {} MiB", MAX_FRAME_BYTES >> 20);
    refusal(&id.unwrap_or_default(), ErrorCode::InvalidRequest, &message)
}

/// The value of the first field of this name, in JSON that is cut off.
fn field_in(start: &str, name: &str) -> Option<Value> {
    let (_, after_name) = start.split_once(&format!("\"{name}\""))?;
    let value = after_name.trim_start().strip_prefix(':')?;
    serde_json::Deserializer::from_str(value).into_iter().next()?.ok()
}

/// JavaScript escapes half a surrogate pair, which is not JSON to serde. U+FFFD has the same UTF-16 width.
fn without_lone_surrogates(json: &str) -> String {
    let unit = |text: &str| u16::from_str_radix(text.strip_prefix("\\u")?.get(..4)?, 16).ok();
    let (mut mended, mut rest) = (String::with_capacity(json.len()), json);
    while let Some(at) = rest.find('\\') {
        mended.push_str(&rest[..at]);
        let escape = &rest[at..];
        let (length, replacement) = match unit(escape) {
            Some(0xD800..0xDC00) if matches!(unit(&escape[6..]), Some(0xDC00..0xE000)) => (12, None),
            Some(0xD800..0xE000) => (6, Some("\\ufffd")),
            _ => (1 + escape[1..].chars().next().map_or(0, char::len_utf8), None),
        };
        mended.push_str(replacement.unwrap_or(&escape[..length]));
        rest = &escape[length..];
    }
    mended + rest
}

fn framed(body: &str) -> String {
    format!("Content-Length: {}\r\n\r\n{body}", body.len())
}

/// Answers a request with a result that is JSON already, in pieces.
pub fn respond(id: &Value, result: &[&str]) -> io::Result<()> {
    let start = format!(r#"{{"jsonrpc":"2.0","id":{id},"result":"#);
    let length = start.len() + result.iter().map(|piece| piece.len()).sum::<usize>() + "}".len();
    let mut out = io::BufWriter::new(io::stdout().lock());
    write!(out, "Content-Length: {length}\r\n\r\n{start}")?;
    for piece in result {
        out.write_all(piece.as_bytes())?;
    }
    out.write_all(b"}")?;
    out.flush()
}

pub struct StdinGuard(Arc<AtomicBool>);

impl StdinGuard {
    /// Whether `shutdown` came, and the framing held to the end.
    pub fn is_finished_cleanly(&self) -> bool {
        self.0.load(Ordering::Acquire)
    }
}

/// Reads on a plain thread, so that a client that writes a burst without reading is never blocked.
/// The stream ends at `exit`, at the end of input, or when the framing is lost.
pub fn guard_stdin(runtime: tokio::runtime::Handle) -> (DuplexStream, StdinGuard) {
    let (server_side, mut own_side) = tokio::io::duplex(2 * MAX_FRAME_BYTES);
    let is_clean = Arc::new(AtomicBool::new(false));
    let guard = StdinGuard(is_clean.clone());
    std::thread::spawn(move || {
        let mut input = io::stdin().lock();
        loop {
            match read_frame(&mut input) {
                Ok(Some(Frame::Message { body, is_shutdown })) => {
                    is_clean.fetch_or(is_shutdown, Ordering::Release);
                    if runtime.block_on(own_side.write_all(framed(&body).as_bytes())).is_err() {
                        break;
                    }
                }
                Ok(Some(Frame::Refused(reply))) => {
                    log(&format!("dropped a frame: {}", reply["error"]["message"]));
                    let _ = write_out(framed(&reply.to_string()).as_bytes());
                }
                Ok(Some(Frame::Exit) | None) => break,
                Err(error) => {
                    is_clean.store(false, Ordering::Release);
                    log(&error.to_string());
                    break;
                }
            }
        }
    });
    (server_side, guard)
}

fn log(message: &str) {
    let _ = writeln!(io::stderr(), "agentmd: {message}");
}

fn write_out(frames: &[u8]) -> io::Result<()> {
    let mut out = io::stdout().lock();
    out.write_all(frames).and_then(|()| out.flush())
}

/// Standard output, written directly. tokio's own hands each write to another thread, which costs more than the analysis.
pub struct Output;

impl AsyncWrite for Output {
    fn poll_write(self: Pin<&mut Self>, _: &mut Context<'_>, frames: &[u8]) -> Poll<io::Result<usize>> {
        Poll::Ready(write_out(frames).map(|()| frames.len()))
    }

    fn poll_flush(self: Pin<&mut Self>, _: &mut Context<'_>) -> Poll<io::Result<()>> {
        Poll::Ready(Ok(()))
    }

    fn poll_shutdown(self: Pin<&mut Self>, _: &mut Context<'_>) -> Poll<io::Result<()>> {
        Poll::Ready(Ok(()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_lone_surrogates_are_replaced() {
        assert_eq!(
            without_lone_surrogates(r"\ud83d\ude00 \ud83d \\ud83d \ude00\"),
            r"\ud83d\ude00 \ufffd \\ud83d \ufffd\"
        );
    }

    #[test]
    fn an_oversized_edit_refuses_its_document() {
        let start = r#"{"jsonrpc":"2.0","method":"textDocument/didOpen","params":{"textDocument":{"uri":"file:///a","version":3,"text":""#;
        let header = format!("content-length: {}\r\n\r\n{start}", MAX_FRAME_BYTES + 1);
        let mut input = io::BufReader::new(
            header.as_bytes().chain(io::repeat(b'x').take((MAX_FRAME_BYTES + 1 - start.len()) as u64)),
        );
        let Some(Frame::Message { body, .. }) = read_frame(&mut input).unwrap() else { panic!("refused") };
        assert!(body.contains(TOO_LARGE) && body.contains("file:///a"));
        assert_eq!(read_frame(&mut input).unwrap(), None);
    }
}
