//! The binding's worker threads. Their module needs no engine, so it is compiled in here.

#[allow(dead_code, reason = "the binding uses the rest")]
#[path = "../../godot/src/engine/task.rs"]
mod task;

use std::sync::{Arc, Mutex, mpsc};
use std::time::{Duration, Instant};

use task::{Task, Workers, join_abandoned_tasks};

/// Joining waits for the abandoned threads of all tests, so the tests that hold theirs back take turns.
static JOINING: Mutex<()> = Mutex::new(());

#[test]
fn a_dropped_task_is_cancelled_and_its_thread_is_joined() {
    let _turn = JOINING.lock();
    let held = Arc::new(());
    let (sender, events) = mpsc::channel();
    let by_worker = held.clone();
    let task = Task::start(Some(&Workers::default()), async move |token| {
        let _held = &by_worker;
        let began = Instant::now();
        sender.send("running").unwrap();
        while token.report(0.5) && began.elapsed() < Duration::from_secs(20) {
            std::thread::yield_now();
        }
        // The thread is still busy when the test asks for it to be joined.
        std::thread::sleep(Duration::from_millis(50));
        sender
            .send(if token.report(1.0) {
                "still wanted"
            } else {
                "cancelled"
            })
            .unwrap();
        Ok(())
    });
    assert_eq!(events.recv(), Ok("running"));
    assert_eq!(Arc::strong_count(&held), 2);
    drop(task);
    join_abandoned_tasks();
    assert_eq!(events.try_recv(), Ok("cancelled"));
    assert_eq!(Arc::strong_count(&held), 1);
}

#[test]
fn a_worker_that_dies_gives_an_error() {
    let task = Task::<()>::start(Some(&Workers::default()), async |_| panic!("a bug"));
    let began = Instant::now();
    let result = std::iter::repeat_with(|| task.take(Duration::ZERO))
        .take_while(|_| began.elapsed().as_secs() < 20)
        .flatten()
        .next();
    assert_eq!(result, Some(Err(mapgen_core::Error::WorkerDied)));
}

#[test]
fn a_third_task_waits_until_a_cancelled_thread_has_ended() {
    let _turn = JOINING.lock();
    let workers = Workers::default();
    let gate = Arc::new(std::sync::RwLock::new(()));
    let (sender, begun) = mpsc::channel();
    let shut = gate.write().unwrap();
    let start = |number: u32| {
        let gate = gate.clone();
        let sender = sender.clone();
        Task::start(Some(&workers), async move |_| {
            Ok((sender.send(number), gate.read().is_ok(), number).2)
        })
    };
    (0..20).map(start).for_each(drop);
    let last = start(20);
    assert_eq!(last.take(Duration::ZERO), None);
    drop(shut);
    let began = Instant::now();
    let result = std::iter::repeat_with(|| last.take(Duration::ZERO))
        .take_while(|_| began.elapsed().as_secs() < 20)
        .flatten()
        .next();
    join_abandoned_tasks();
    let mut numbers: Vec<u32> = begun.try_iter().collect();
    numbers.sort_unstable();
    assert_eq!((result, numbers), (Some(Ok(20)), vec![0, 1, 20]));
}

#[test]
fn without_a_thread_a_map_is_built_one_stage_a_call() {
    let recipe = mapgen_core::Recipe::default();
    let whole = mapgen_core::generate(&recipe, &mut ())
        .unwrap()
        .fingerprint();
    let task = Task::start(None, async move |mut token| {
        mapgen_core::generate_in_steps(&recipe, &mut token).await
    });
    let mut calls = std::iter::repeat_with(|| task.take(Duration::ZERO)).enumerate();
    let (pauses, map) = calls
        .find_map(|(pauses, result)| Some((pauses, result?.unwrap())))
        .unwrap();
    assert_eq!(
        (pauses, map.fingerprint()),
        (mapgen_core::Stage::COUNT, whole)
    );
}

#[test]
fn a_long_layout_pauses_on_the_way() {
    use mapgen_core::recipe::Algorithm::{Accretion, Drunkard, Flow, Growth};
    for algorithm in [Accretion, Drunkard, Flow, Growth] {
        let recipe = mapgen_core::Recipe {
            algorithm,
            map_width: 400,
            map_height: 400,
            max_rooms: 200,
            ..Default::default()
        };
        let task = Task::start(None, async move |mut token| {
            mapgen_core::generate_in_steps(&recipe, &mut token).await
        });
        let pauses = (0..).position(|_| task.take(Duration::ZERO).is_some());
        assert!(
            pauses > Some(mapgen_core::Stage::COUNT + 5),
            "{algorithm:?}"
        );
    }
}
