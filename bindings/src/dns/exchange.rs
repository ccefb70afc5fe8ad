//! Asking the servers one question, with c-ares's retries and error codes.
//!
//! hickory's own pool of servers is not used: it merges equal queries, resends early and reads the system's clock.

use std::io::ErrorKind;
use std::net::{IpAddr, SocketAddr};
use std::time::Duration;

use hickory_resolver::net::NetError;
use hickory_resolver::net::tcp::TcpClientStream;
use hickory_resolver::net::udp::UdpClientStream;
use hickory_resolver::net::xfer::{DnsHandle, DnsRequestSender, FirstAnswer};
use hickory_resolver::proto::op::{DnsRequest, DnsRequestOptions, DnsResponse, Query, ResponseCode};
use hickory_resolver::proto::rr::Record;

use super::executor;
use super::sockets::OnLoop;

const LARGEST_UDP_ANSWER: u16 = 4096;

/// An error's `code`, such as `ENOTFOUND`.
pub(super) type Code = &'static str;

/// Whom to ask, and how patiently.
#[derive(Clone)]
pub(super) struct Settings {
    pub(super) servers: Vec<SocketAddr>,
    /// At most one for each family.
    pub(super) local_addresses: Vec<IpAddr>,
    /// For the first round through the servers. Each round doubles it.
    pub(super) timeout: Duration,
    pub(super) longest_timeout: Duration,
    pub(super) rounds: u32,
}

/// The first server to answer has the last word, even if that is a refusal.
pub(super) async fn ask(settings: Settings, query: Query) -> Result<Vec<Record>, Code> {
    if settings.servers.is_empty() {
        return Err("ENOSERVER");
    }
    let mut failure = "ETIMEOUT";
    let mut timeout = settings.timeout;
    for _ in 0..settings.rounds {
        timeout = timeout.min(settings.longest_timeout);
        for &server in &settings.servers {
            let local = settings.local_addresses.iter().find(|local| local.is_ipv4() == server.is_ipv4());
            match ask_one(server, local.map(|&local| SocketAddr::new(local, 0)), timeout, &query).await {
                Ok(response) => return answers(response),
                Err(error) => failure = code_of(&error),
            }
        }
        timeout *= 2;
    }
    Err(failure)
}

async fn ask_one(
    server: SocketAddr,
    local: Option<SocketAddr>,
    timeout: Duration,
    query: &Query,
) -> Result<DnsResponse, NetError> {
    let request = |over_udp| {
        let mut options = DnsRequestOptions::default();
        options.use_edns = over_udp;
        options.edns_payload_len = LARGEST_UDP_ANSWER;
        DnsRequest::from_query(query.clone(), options)
    };
    let udp = UdpClientStream::builder(server, OnLoop).with_timeout(Some(timeout)).with_bind_addr(local);
    let response =
        udp.with_os_port_selection(true).with_max_retries(1).build().send_message(request(true)).first_answer().await?;
    if !response.metadata.truncation {
        return Ok(response);
    }
    let tcp = TcpClientStream::exchange(server, local, timeout, None, OnLoop).await?;
    let response = tcp.send(request(false)).first_answer().await?;
    // hickory compares the question over UDP only. The answer to another is as good as none.
    if response.queries != std::slice::from_ref(query) {
        executor::sleep(timeout).await;
        return Err(NetError::Timeout);
    }
    Ok(response)
}

fn answers(response: DnsResponse) -> Result<Vec<Record>, Code> {
    match response.metadata.response_code {
        ResponseCode::FormErr => Err("EFORMERR"),
        ResponseCode::ServFail => Err("ESERVFAIL"),
        ResponseCode::NXDomain => Err("ENOTFOUND"),
        ResponseCode::NotImp => Err("ENOTIMP"),
        ResponseCode::Refused => Err("EREFUSED"),
        _ => Ok(response.into_message().answers),
    }
}

fn code_of(error: &NetError) -> Code {
    match error {
        NetError::Timeout => "ETIMEOUT",
        NetError::Io(error) if error.kind() == ErrorKind::TimedOut => "ETIMEOUT",
        NetError::Io(error) if error.kind() == ErrorKind::InvalidData => "EBADRESP",
        NetError::Proto(_) => "EBADRESP",
        _ => "ECONNREFUSED",
    }
}
