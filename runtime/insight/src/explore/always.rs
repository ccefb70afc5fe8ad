//! What all of a script's outputs have in common.

use std::collections::HashMap;

use super::Outcome;

/// Outputs with more parts than this are not compared.
const MOST_PARTS: usize = 200;

/// The parts of an output: its lines, or its words if it is one line.
fn parts(output: &str) -> Vec<&str> {
    if output.lines().count() > 1 { output.lines().collect() } else { output.split_whitespace().collect() }
}

/// Each part's place, if it occurs just once.
fn places(output: &str) -> HashMap<&str, Option<usize>> {
    let mut places = HashMap::new();
    for (place, part) in parts(output).into_iter().enumerate() {
        places.entry(part).and_modify(|place| *place = None).or_insert(Some(place));
    }
    places
}

/// Pairs of which the first comes before the second in every output. Left out are pairs that follow from others, and
/// those between parts that never move.
pub(super) fn fixed_pairs(outcomes: &[Outcome]) -> Vec<(&str, &str)> {
    let Some(first) = outcomes.first().map(|outcome| parts(&outcome.stdout)).filter(|parts| parts.len() <= MOST_PARTS)
    else {
        return Vec::new();
    };
    let outputs: Vec<_> = outcomes.iter().map(|outcome| places(&outcome.stdout)).collect();
    let places_of = |part: &str| outputs.iter().map(|places| *places.get(part)?).collect::<Option<Vec<_>>>();
    let moving = |places: &Vec<usize>| places.iter().any(|&place| place != places[0]);
    let common: Vec<_> = first.into_iter().filter_map(|part| Some((part, places_of(part).filter(moving)?))).collect();

    let before = |a: usize, b: usize| common[a].1.iter().zip(&common[b].1).all(|(a, b)| a < b);
    let pairs = (0..common.len()).flat_map(|a| (a + 1..common.len()).map(move |b| (a, b)));
    let direct =
        pairs.filter(|&(a, b)| before(a, b) && !(a + 1..b).any(|between| before(a, between) && before(between, b)));
    direct.map(|(a, b)| (common[a].0, common[b].0)).collect()
}
