// Counts words on several threads, so that much of Rust's library is instantiated.
use std::collections::{BTreeMap, HashMap};
use std::io::BufRead;
use std::sync::{mpsc, Arc, Mutex};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let counts = Arc::new(Mutex::new(HashMap::<String, u128>::new()));
    let (done, lengths) = mpsc::channel();
    for line in std::io::stdin().lock().lines() {
        let (line, counts, done) = (line?, counts.clone(), done.clone());
        std::thread::spawn(move || {
            for word in line.split_whitespace() {
                *counts.lock().unwrap().entry(word.to_lowercase()).or_default() += 1;
            }
            done.send(line.len() as f32)
        });
    }
    drop(done);
    let mut lengths: Vec<f32> = lengths.iter().collect();
    lengths.sort_by(f32::total_cmp);
    let sorted: BTreeMap<_, _> = counts.lock().unwrap().drain().collect();
    println!("{sorted:?} {:?}", lengths.get(lengths.len() / 2));
    Ok(())
}
