//! What every request must pass, and the headers that every answer carries.

use hyper::header::{self, HeaderMap, HeaderName};
use hyper::http::uri::Authority;
use std::net::IpAddr;
use table::{Denial, Reply};

const CONTENT_POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; \
    connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";
pub const SAFE_HEADERS: [(HeaderName, &str); 4] = [
    (header::CONTENT_SECURITY_POLICY, CONTENT_POLICY),
    (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
    (header::REFERRER_POLICY, "same-origin"),
    (header::CACHE_CONTROL, "no-store"),
];

/// What the server answers to.
pub struct HostNames {
    /// Besides `localhost`.
    pub names: Vec<String>,
    /// If it listens more widely, any address will do.
    pub is_loopback: bool,
}

impl HostNames {
    /// Keeps out other sites' pages: by `Origin`, and by `Host` where a site has pointed its own name at this machine.
    pub fn check_source(&self, headers: &HeaderMap) -> Reply<()> {
        let host = header_text(headers, header::HOST.as_str());
        if !host.parse().is_ok_and(|authority: Authority| self.include(authority.host())) {
            return Err(Denial::forbidden(
                "This server does not answer to that host name. `--allow-host NAME` adds one.",
            ));
        }
        let origin = header_text(headers, header::ORIGIN.as_str());
        let is_same_origin = ["http://", "https://"].iter().any(|scheme| origin.strip_prefix(scheme) == Some(host));
        if headers.contains_key(header::ORIGIN) && !is_same_origin {
            return Err(Denial::forbidden("Requests from other sites' pages are refused."));
        }
        Ok(())
    }

    fn include(&self, host: &str) -> bool {
        match host.trim_matches(['[', ']']).parse::<IpAddr>() {
            Ok(address) if address.is_loopback() || !self.is_loopback => true,
            _ => self.names.iter().map(String::as_str).chain(["localhost"]).any(|name| name.eq_ignore_ascii_case(host)),
        }
    }
}

/// Empty where the header is missing.
pub fn header_text<'a>(headers: &'a HeaderMap, name: &str) -> &'a str {
    headers.get(name).and_then(|value| value.to_str().ok()).unwrap_or("")
}
