//! Accepting connections, timing slow ones out, and stopping in good order.

use std::io::{self, Write};
use std::net::SocketAddr;
use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result};
use axum::Router;
use hyper::server::conn::http1;
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::server::graceful::GracefulShutdown;
use hyper_util::service::TowerToHyperService;
use tokio::net::TcpListener;
use tokio::sync::Semaphore;
use tokio_io_timeout::TimeoutStream;

/// More connections than this wait in the system's backlog.
pub(super) const MOST: usize = 1024;
const BUFFER_BYTES: usize = 64 << 10;

/// Serves until SIGTERM or Ctrl-C, and then until every request that has begun is answered.
pub(super) async fn serve(
    address: SocketAddr,
    router: Router,
    timeout: Duration,
    log: &mut dyn Write,
) -> Result<()> {
    let mut stop = pin!(stop_signal()?);
    let listener =
        TcpListener::bind(address).await.with_context(|| format!("cannot listen on {address}"))?;
    writeln!(log, "listening on http://{}", listener.local_addr()?).ok();

    let (open, seats) = (GracefulShutdown::new(), Arc::new(Semaphore::new(MOST)));
    let mut http = http1::Builder::new();
    http.timer(TokioTimer::new())
        .header_read_timeout(timeout)
        .max_buf_size(BUFFER_BYTES)
        .half_close(true);
    loop {
        let accept = async { (seats.clone().acquire_owned().await, listener.accept().await) };
        let (seat, socket) = tokio::select! {
            accepted = accept => accepted,
            () = &mut stop => break,
        };
        let Ok((socket, _)) = socket else {
            // There are no descriptors for now, or that client is gone already.
            tokio::time::sleep(Duration::from_millis(20)).await;
            continue;
        };
        socket.set_nodelay(true).ok();
        let mut socket = TimeoutStream::new(socket);
        socket.set_write_timeout(Some(timeout));
        let service = TowerToHyperService::new(router.clone());
        let connection = open.watch(http.serve_connection(TokioIo::new(Box::pin(socket)), service));
        tokio::spawn(async move { (connection.await.is_ok(), drop(seat)) });
    }
    drop(listener);
    writeln!(log, "stopping when the open requests are answered").ok();
    open.shutdown().await;
    Ok(())
}

/// The handlers are in place when this returns.
#[cfg(unix)]
fn stop_signal() -> io::Result<impl Future<Output = ()>> {
    use tokio::signal::unix::{SignalKind, signal};
    let (mut terminate, mut interrupt) =
        (signal(SignalKind::terminate())?, signal(SignalKind::interrupt())?);
    Ok(async move {
        tokio::select! {
            _ = terminate.recv() => {}
            _ = interrupt.recv() => {}
        }
    })
}

#[cfg(not(unix))]
fn stop_signal() -> io::Result<impl Future<Output = ()>> {
    Ok(async { drop(tokio::signal::ctrl_c().await) })
}
