//! The headline leads as a bar chart in SVG.

use super::targets::{Headline, headlines};
use super::{Times, geometric_mean};
use crate::case::Contender;

const WIDTH: f64 = 760.0;
/// Where the bars start, and the length of the longest.
const LEFT: f64 = 220.0;
const LONGEST: f64 = 480.0;
const TOP: f64 = 88.0;
const BAR: f64 = 14.0;
const GROUP: f64 = 3.0 * BAR + 18.0;
const SERIES: [(&str, &str); 3] = [
    ("avroc", "#0b62c4"),
    ("hand-written floor", "#8fb8e6"),
    ("the faster of apache-avro and serde_avro_fast", "#a3a9b0"),
];

fn text(x: f64, y: f64, attributes: &str, words: &str) -> String {
    format!("<text x=\"{x:.0}\" y=\"{y:.0}\" {attributes}>{words}</text>\n")
}

fn bar(x: f64, y: f64, width: f64, colour: &str) -> String {
    let height = BAR - 2.0;
    format!(
        "<rect x=\"{x}\" y=\"{y}\" width=\"{width:.1}\" height=\"{height}\" fill=\"{colour}\"/>\n"
    )
}

/// Draws each headline whose rows were all measured.
pub fn chart(times: &Times) -> String {
    let measured = |headline: Headline| {
        let mean = |contender| geometric_mean(&headline.rows, |row| times.lead(row, contender));
        let leads = [mean(Contender::Avroc)?, mean(Contender::Floor)?, 1.0];
        Some((headline, leads))
    };
    let groups: Vec<_> = headlines().into_iter().filter_map(measured).collect();
    let scale = LONGEST / groups.iter().flat_map(|&(_, leads)| leads).fold(1.0, f64::max);
    let height = TOP + GROUP * groups.len() as f64;

    let mut svg = format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{WIDTH}\" height=\"{height}\" \
         viewBox=\"0 0 {WIDTH} {height}\" font-family=\"sans-serif\" font-size=\"12\" fill=\"#1f2328\">\n\
         <rect width=\"100%\" height=\"100%\" fill=\"white\"/>\n"
    );
    let title = "Speed relative to the faster Rust Avro library (longer is faster)";
    svg += &text(20.0, 32.0, r#"font-size="16" font-weight="bold""#, title);
    for ((name, colour), x) in SERIES.into_iter().zip([20.0, 100.0, 260.0]) {
        svg += &bar(x, 50.0, BAR - 2.0, colour);
        svg += &text(x + 18.0, 60.0, "", name);
    }
    for (i, (headline, leads)) in groups.iter().enumerate() {
        let top = TOP + GROUP * i as f64;
        let workloads: Vec<_> = headline.rows.iter().map(|(workload, _)| workload.name).collect();
        svg += &text(20.0, top + 16.0, r#"font-size="14""#, headline.title);
        svg += &text(20.0, top + 32.0, r##"fill="#59636e""##, &workloads.join(", "));
        for (j, (lead, (_, colour))) in leads.iter().zip(SERIES).enumerate() {
            let (y, weight) = (top + BAR * j as f64, if j == 0 { "bold" } else { "normal" });
            svg += &bar(LEFT, y, lead * scale, colour);
            svg += &text(
                LEFT + lead * scale + 6.0,
                y + 10.0,
                &format!("font-weight=\"{weight}\""),
                &format!("{lead:.1}×"),
            );
        }
    }
    svg + "</svg>\n"
}
