//! A picture as one HTML file, with each node's source and rules.

use std::fmt::Write;

use super::Bindings;
use super::picture::{BORDER_COLOUR, IN, OUT, Picture, Vertex};
use super::svg::{escaped, svg};
use crate::error::Result;
use crate::graph::Lookup;
use crate::rules::{Rule, Source, Sources};
use crate::tools::Call;
use crate::tools::code::shortened;

/// How much of a node's source the page holds.
const SOURCE_LINES: u32 = 300;
const LINE_BYTES: usize = 500;

fn listing(node: &Vertex, source: &Source) -> String {
    let last = node.end.min(node.start + SOURCE_LINES - 1);
    let mut out = String::from("<pre>");
    for number in node.start..=last {
        let line = String::from_utf8_lossy(source.lines(number, number));
        let shown = shortened(line.trim_end(), LINE_BYTES);
        writeln!(
            out,
            "<span data-line=\"{number}\">{}</span>",
            escaped(&shown)
        )
        .unwrap_or(());
    }
    out += "</pre>";
    if last < node.end {
        write!(out, "<p>and {} more lines</p>", node.end - last).unwrap_or(());
    }
    out
}

fn neighbours(picture: &Picture, heading: &str, links: &[usize], side: usize) -> String {
    let item = |&link: &usize| {
        let link = &picture.links[link];
        let (far, class) = (
            link.far(side),
            if link.crosses { "kind border" } else { "kind" },
        );
        format!(
            "<li><span class=\"{class}\">{}</span> <button data-node=\"n{far}\">{}</button> <small>{}{}</small></li>",
            link.kind,
            escaped(&picture.nodes[far].id),
            escaped(&link.site),
            if link.is_guess { ", guessed" } else { "" },
        )
    };
    match links {
        [] => String::new(),
        _ => format!(
            "<h3>{heading}</h3><ul>{}</ul>",
            String::from_iter(links.iter().map(item))
        ),
    }
}

fn rule_list(rules: &[&Rule]) -> String {
    let item = |rule: &&Rule| {
        format!(
            "<li><b>{}</b> {}</li>",
            escaped(&rule.id),
            escaped(&rule.text)
        )
    };
    match rules {
        [] => "<p>No rule binds it.</p>".into(),
        _ => format!(
            "<ul class=\"rules\">{}</ul>",
            String::from_iter(rules.iter().map(item))
        ),
    }
}

/// What a click shows, as a template for each node.
fn panels(call: &Call, picture: &Picture) -> Result<String> {
    let (graph, sides) = (call.graph()?, picture.adjacency());
    let bindings = Bindings::load(call)?;
    let mut sources = Sources::new(call.workspace());
    let mut out = String::new();
    for (number, node) in picture.nodes.iter().enumerate() {
        let rules = match graph.lookup(&node.id) {
            Lookup::One(symbol) => bindings.of(graph, &symbol),
            _ => Vec::new(),
        };
        let hub = node
            .hub
            .as_ref()
            .map(|sites| format!("; {sites} sites use it, so it is not followed"));
        writeln!(
            out,
            "<template id=\"about-n{number}\"><h2>{}</h2><p>{} in {}{}</p><h3>Rules</h3>{}<h3>Source</h3>{}{}{}</template>",
            escaped(&node.id),
            node.kind,
            escaped(&node.place()),
            hub.unwrap_or_default(),
            rule_list(&rules),
            listing(node, sources.get(&node.file)?),
            neighbours(picture, "Reached from", &sides[IN][number], IN),
            neighbours(picture, "Leads to", &sides[OUT][number], OUT),
        )
        .unwrap_or(());
    }
    Ok(out)
}

/// The page. Its policy lets it load nothing.
pub fn page(call: &Call, picture: &Picture) -> Result<String> {
    let chip = |tag: &String| {
        let colour = picture.colour(tag);
        format!(
            "<span class=\"language\" style=\"background:{colour}\">{}</span>",
            escaped(tag)
        )
    };
    let note = |note: &String| format!("<li>{}</li>", escaped(note));
    let crossings = picture.links.iter().filter(|link| link.crosses).count();
    Ok(format!(
        include_str!("assets/page.html"),
        title = escaped(&picture.title),
        border = BORDER_COLOUR,
        style = include_str!("assets/page.css"),
        nodes = picture.nodes.len(),
        crossings = crossings,
        languages = String::from_iter(picture.tags.iter().map(chip)),
        notes = String::from_iter(picture.notes.iter().map(note)),
        picture = svg(picture),
        panels = panels(call, picture)?,
        script = include_str!("assets/page.js"),
    ))
}
