//! `--timings`: adds up the time spent inside the compiler's tracing spans.

use std::fmt;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use tracing::Subscriber;
use tracing::span::Id;
use tracing_subscriber::layer::{Context, Layer, SubscriberExt};
use tracing_subscriber::registry::LookupSpan;

/// Runs `work` and returns its result with a table of where the time went.
pub fn measure<T>(work: impl FnOnce() -> T) -> (T, String) {
    let timings = Timings::default();
    let subscriber = tracing_subscriber::registry().with(timings.clone());
    let result = tracing::subscriber::with_default(subscriber, work);
    (result, timings.to_string())
}

#[derive(Clone, Default)]
struct Timings(Arc<Mutex<Vec<Row>>>);

/// All the spans that have the same chain of enclosing spans.
struct Row {
    path: Vec<&'static str>,
    time: Duration,
    count: u32,
}

/// Kept in a span while it is entered.
struct Entered {
    row: usize,
    at: Instant,
}

impl<S: Subscriber + for<'a> LookupSpan<'a>> Layer<S> for Timings {
    fn on_enter(&self, id: &Id, context: Context<'_, S>) {
        let Some(span) = context.span(id) else { return };
        let path: Vec<_> = span.scope().from_root().map(|span| span.name()).collect();
        let mut rows = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let row = rows.iter().position(|row| row.path == path).unwrap_or_else(|| {
            rows.push(Row { path, time: Duration::ZERO, count: 0 });
            rows.len() - 1
        });
        span.extensions_mut().replace(Entered { row, at: Instant::now() });
    }

    fn on_exit(&self, id: &Id, context: Context<'_, S>) {
        let Some(entered) = context.span(id).and_then(|span| span.extensions_mut().remove::<Entered>()) else { return };
        let row = &mut self.0.lock().unwrap_or_else(PoisonError::into_inner)[entered.row];
        row.time += entered.at.elapsed();
        row.count += 1;
    }
}

impl fmt::Display for Timings {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{:<32}{:>10}{:>8}", "stage", "ms", "times")?;
        write_children(f, &self.0.lock().unwrap_or_else(PoisonError::into_inner), &[])
    }
}

fn write_children(f: &mut fmt::Formatter<'_>, rows: &[Row], parent: &[&str]) -> fmt::Result {
    for row in rows {
        if let Some((name, _)) = row.path.split_last().filter(|(_, above)| *above == parent) {
            let label = "  ".repeat(parent.len()) + name;
            writeln!(f, "{label:<32}{:>10.3}{:>8}", row.time.as_secs_f64() * 1e3, row.count)?;
            write_children(f, rows, &row.path)?;
        }
    }
    Ok(())
}
