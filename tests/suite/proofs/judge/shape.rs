//! Looks for a missed landmark, a passed limit, a wrong direction or a step in a script of one input.

use super::case::{Axis, Case};
use super::command::Answer;
use super::exact::Exact;
use super::search::Search;

const POINTS: usize = 12_000;
/// This many changes of piece, those with the largest change in the error, are followed down to adjacent floats.
const SUSPECTED_STEPS: usize = 32;

struct Curve {
    search: Search,
    exact: Exact,
    axis: Axis,
}

#[derive(Clone, Copy, Debug)]
struct Spot {
    x: f64,
    exact: f64,
    got: f64,
    piece: [u32; 2],
}

/// Each property that the report does not own up to lacking, with the evidence.
pub fn lapses(case: &Case, emitted: &Answer) -> Vec<(&'static str, String)> {
    let curve = Curve { search: Search::new(case, emitted), exact: case.exact(), axis: case.axes()[0] };
    let Axis { low, high, .. } = curve.axis;
    let mut xs =
        Vec::from_iter((0..=POINTS).map(|step| curve.axis.snap(low + (high - low) * step as f64 / POINTS as f64)));
    xs.dedup();
    let spots = curve.spots(&xs);
    let found = [
        ("landmarks", curve.missed_landmark(case)),
        ("limits", curve.passed_limit(&spots)),
        ("direction", curve.wrong_way(&spots)),
        ("no steps", curve.step(&spots)),
    ];
    let admitted = emitted.output()["not_kept"].as_array().unwrap();
    let is_news = |property: &str| admitted.iter().all(|lapse| lapse["property"] != property);
    found
        .into_iter()
        .filter_map(|(property, evidence)| Some((property, evidence.filter(|_| is_news(property))?)))
        .collect()
}

impl Curve {
    fn spots(&self, xs: &[f64]) -> Vec<Spot> {
        let run = self.search.run(&Vec::from_iter(xs.iter().map(|&x| vec![x])));
        let spot = |(index, &x): (usize, &f64)| Spot {
            x,
            exact: self.exact.value(&[x]),
            got: run.outputs[0][index],
            piece: [run.branches[index], run.conversions[index]],
        };
        xs.iter().enumerate().map(spot).collect()
    }

    fn noise(&self, spot: Spot) -> f64 {
        let float = f64::from((spot.exact.abs() as f32).next_up() - spot.exact.abs() as f32);
        (self.search.allowed(spot.exact) / 100.0).max(16.0 * float)
    }

    fn is_judged(&self, spot: &Spot) -> bool {
        self.search.is_judged(&[spot.x])
    }

    fn missed_landmark(&self, case: &Case) -> Option<String> {
        let has_degrees = ["sind(", "cosd("].iter().any(|call| case.formula.contains(call));
        let quarters = (-40..=40).map(|quarter| f64::from(quarter) * 90.0).filter(|_| has_degrees);
        let mut xs = Vec::from_iter([self.axis.low, self.axis.high, 0.0, 1.0, -1.0].into_iter().chain(quarters));
        xs.retain(|x| (self.axis.low..=self.axis.high).contains(x));
        let is_whole =
            |spot: &Spot| (spot.exact - spot.exact.round()).abs() <= 1e-13 * spot.exact.abs() && spot.exact.abs() < 1e7;
        let spots = self.spots(&Vec::from_iter(xs.into_iter().map(|x| self.axis.snap(x))));
        let missed =
            spots.into_iter().find(|spot| is_whole(spot) && spot.got != spot.exact.round() && self.is_judged(spot));
        missed.map(|spot| format!("{spot:?}"))
    }

    /// A whole number that the formula reaches is a strict limit, and is tried on the floats around it too.
    fn passed_limit(&self, spots: &[Spot]) -> Option<String> {
        [-1.0, 1.0].into_iter().find_map(|outward: f64| {
            let height = |index: usize| spots[index].exact * outward;
            let top = (0..spots.len())
                .filter(|&index| height(index).is_finite())
                .max_by(|&a, &b| height(a).total_cmp(&height(b)))?;
            let drop = |index: usize| if index < spots.len() { height(top) - height(index) } else { 0.0 };
            let is_end = top == 0 || top + 1 == spots.len();
            let unseen = if is_end { 0.0 } else { drop(top - 1).max(drop(top + 1)) };
            let is_strict = spots[top].exact.fract() == 0.0 && unseen < self.noise(spots[top]);
            let limit = height(top) + if is_strict { 0.0 } else { unseen + 1.5 * self.noise(spots[top]) };
            let float = f64::from((spots[top].x.abs() as f32).next_up()) - spots[top].x.abs();
            let near = self.spots(&Vec::from_iter(
                (-4000..=4000).map(|floats| self.axis.snap(spots[top].x + f64::from(floats) * float)),
            ));
            let passes =
                |spot: &&Spot| spot.got * outward > limit && spot.exact * outward <= limit && self.is_judged(spot);
            spots.iter().chain(&near).find(passes).map(|spot| format!("{spot:?} is past {}", limit * outward))
        })
    }

    fn wrong_way(&self, spots: &[Spot]) -> Option<String> {
        [-1.0, 1.0].into_iter().find_map(|heading: f64| {
            spots.chunk_by(|a, b| (b.exact - a.exact) * heading > 0.0).find_map(|stretch| {
                let mut furthest = stretch[0];
                for &spot in stretch {
                    let lost = (furthest.got - spot.got) * heading;
                    if lost > self.noise(spot).max(self.noise(furthest))
                        && self.is_judged(&spot)
                        && self.is_judged(&furthest)
                    {
                        return Some(format!("from {furthest:?} to {spot:?}"));
                    }
                    furthest = if lost < 0.0 { spot } else { furthest };
                }
                None
            })
        })
    }

    fn step(&self, spots: &[Spot]) -> Option<String> {
        let change = |a: Spot, b: Spot| ((b.got - b.exact) - (a.got - a.exact)).abs();
        let mut pairs = Vec::from_iter(
            spots.windows(2).map(|pair| (pair[0], pair[1])).filter(|(a, b)| a.piece != b.piece && !self.axis.is_whole),
        );
        pairs.sort_by(|a, b| (change(b.0, b.1) / self.noise(b.0)).total_cmp(&(change(a.0, a.1) / self.noise(a.0))));
        pairs.into_iter().take(SUSPECTED_STEPS).find_map(|(mut near, mut far)| {
            while let Some(middle) = Some(self.axis.snap((near.x + far.x) / 2.0)).filter(|&x| x != near.x && x != far.x)
            {
                let middle = self.spots(&[middle])[0];
                (near, far) = if middle.piece != near.piece { (near, middle) } else { (middle, far) };
            }
            // Where the formula itself moves by noise from one float to the next, so does its rounding.
            let noise = self.noise(near) + 4.0 * (far.exact - near.exact).abs();
            let is_step = change(near, far) > noise && self.is_judged(&near) && self.is_judged(&far);
            is_step.then(|| format!("from {near:?} to {far:?}"))
        })
    }
}
