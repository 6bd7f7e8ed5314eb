use std::sync::mpsc;
use std::thread;

use axum::response::IntoResponse;

use super::*;

fn status<T>(outcome: Result<T, Refusal>) -> u16 {
    outcome.map_or_else(|refusal| refusal.into_response().status().as_u16(), |_| 200)
}

/// Starts a search that goes on until its client leaves, and says when it has begun.
fn endless(lanes: &Arc<Lanes>, begun: &mpsc::Sender<()>) -> task::JoinHandle<u16> {
    let (lanes, begun) = (Arc::clone(lanes), begun.clone());
    let work = move |stop: &AtomicBool| {
        let _ = begun.send(());
        while !stop.load(Relaxed) {
            thread::sleep(Duration::from_millis(1));
        }
        Ok(())
    };
    tokio::spawn(async move { status(lanes.searches.run(work).await) })
}

#[tokio::test]
async fn a_full_queue_of_searches_refuses_more_and_lets_probes_by() {
    let (lanes, (begun, beginnings)) = (Arc::new(Lanes::new(2)), mpsc::channel());
    let searches: Vec<_> = (0..2 + 16).map(|_| endless(&lanes, &begun)).collect();
    while lanes.searches.queue.available_permits() > 0 {
        task::yield_now().await;
    }
    assert_eq!(beginnings.iter().take(2).count(), 2);
    assert_eq!(status(lanes.searches.run(|_| Ok(())).await), 503);
    assert_eq!(status(lanes.lookups.run(|_| Ok(())).await), 200);
    assert_eq!(status(lanes.queries.run(|_| Ok(())).await), 200);

    // Clients that leave give up their places, and their searches stop.
    for search in searches {
        search.abort();
        search.await.unwrap_err();
    }
    assert_eq!(status(lanes.searches.run(|_| Ok(())).await), 200);
}

#[tokio::test]
async fn work_that_panics_fails_alone() {
    let lane = Lane::new("tests", 1, 1);
    assert_eq!(status::<()>(lane.run(|_| panic!("on purpose")).await), 500);
    assert_eq!(status(lane.run(|_| Ok(())).await), 200);
}

#[test]
fn each_address_has_a_rate_of_its_own() {
    let (lanes, eager, other) = (Lanes::new(1), IpAddr::from([127, 0, 0, 1]), IpAddr::from([127, 0, 0, 2]));
    let granted = (0..10_000).take_while(|_| status(lanes.charge(eager)) != 429).count();
    assert!((40..10_000).contains(&granted), "{granted}");
    assert_eq!(status(lanes.charge(other)), 200);
}
