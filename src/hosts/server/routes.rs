//! Answers one request: with a file of the page, or by passing it on to the tables.

use super::guard::{HostNames, SAFE_HEADERS, header_text};
use super::native::NativePlatform;
use http_body_util::{BodyExt, Full, Limited};
use hyper::body::{Bytes, Incoming};
use hyper::header::{CONTENT_TYPE, HeaderValue};
use hyper::{Method, Request, StatusCode};
use std::sync::Arc;
use std::time::Duration;
use table::{ApiCall, Denial, Lobby, PageFiles, Reply};
use tokio::sync::Semaphore;

const MOST_REQUESTS: usize = 256;
const LONGEST_UPLOAD: Duration = Duration::from_secs(30);

type Response = hyper::Response<Full<Bytes>>;

pub struct HttpRouter {
    pub lobby: Arc<Lobby>,
    pub host_names: HostNames,
    platform: Arc<NativePlatform>,
    requests: Semaphore,
}

impl HttpRouter {
    pub fn new(lobby: Arc<Lobby>, platform: Arc<NativePlatform>, host_names: HostNames) -> Self {
        Self { lobby, host_names, platform, requests: Semaphore::new(MOST_REQUESTS) }
    }

    pub async fn respond(&self, request: Request<Incoming>) -> Response {
        self.grant(request).await.unwrap_or_else(|denial| {
            let mut refused = response("text/plain; charset=utf-8", denial.message.into());
            *refused.status_mut() = StatusCode::from_u16(denial.status).unwrap_or(StatusCode::INTERNAL_SERVER_ERROR);
            refused
        })
    }

    async fn grant(&self, request: Request<Incoming>) -> Reply<Response> {
        let (head, body) = request.into_parts();
        self.host_names.check_source(&head.headers)?;
        let busy = |_| Denial::busy("The server has too many requests at once. Try again shortly.");
        let _place = self.requests.try_acquire().map_err(busy)?;
        match (head.method, head.uri.path().strip_prefix("/api/")) {
            (Method::GET | Method::HEAD, None) => page_file(head.uri.path()),
            (Method::POST, Some(route)) => {
                let key = |name| header_text(&head.headers, name);
                let call = ApiCall::admit(&self.lobby, route, key("houserules-owner"), key("houserules-seat"))?;
                self.answer(call, body).await
            }
            _ => Err(Denial::new(405, "Pages take GET, and the routes under /api/ take POST.")),
        }
    }

    /// Does the work on a thread that may block. If it panics, only this request fails.
    async fn answer(&self, call: ApiCall, body: Incoming) -> Reply<Response> {
        let body = receive(body, call.most_body_bytes()).await?;
        if let Some(wait) = call.wait(&body)? {
            self.platform.sit_out(wait).await;
        }
        let done = tokio::task::spawn_blocking(move || call.answer(&body)).await;
        let json = done.map_err(|_| Denial::new(500, "Houserules has a bug here. Its terminal has the details."))??;
        Ok(response("application/json", json.into()))
    }
}

async fn receive(body: Incoming, limit: usize) -> Reply<Bytes> {
    let received = tokio::time::timeout(LONGEST_UPLOAD, Limited::new(body, limit).collect()).await;
    let received = received.map_err(|_| Denial::new(408, "The request took too long to arrive."))?;
    Ok(received.map_err(|_| Denial::new(413, format!("The request is over {} KiB.", limit >> 10)))?.to_bytes())
}

fn page_file(path: &str) -> Reply<Response> {
    let name = Some(path.trim_start_matches('/')).filter(|name| !name.is_empty()).unwrap_or("index.html");
    let media_type = match name.rsplit('.').next() {
        Some("html") => "text/html; charset=utf-8",
        Some("js") => "text/javascript; charset=utf-8",
        Some("css") => "text/css; charset=utf-8",
        Some("svg") => "image/svg+xml",
        _ => return Err(Denial::no_such_route()),
    };
    let file = PageFiles::get(name).ok_or_else(Denial::no_such_route)?;
    Ok(response(media_type, file.data.into_owned().into()))
}

fn response(media_type: &'static str, body: Bytes) -> Response {
    let mut response = Response::new(Full::new(body));
    let headers = SAFE_HEADERS.into_iter().chain([(CONTENT_TYPE, media_type)]);
    response.headers_mut().extend(headers.map(|(name, value)| (name, HeaderValue::from_static(value))));
    response
}
