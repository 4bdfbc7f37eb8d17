//! Draws the HTML in a `<foreignObject>` as far as diagrams use it for labels.
//!
//! `boxes.rs` reads the elements as blocks of text, and `flow.rs` lays those out. This file writes the result as SVG.

mod boxes;
mod flow;

use usvg::roxmltree::Node;

use self::flow::{Mark, Room};
use super::Writer;
use crate::base::error::Result;
use crate::import::svg::css::Style;

pub(super) const XHTML: &str = "http://www.w3.org/1999/xhtml";

/// What HTML's text does not inherit from SVG.
const RESET: [(&str, &str); 5] = [
    ("dominant-baseline", "auto"),
    ("fill-opacity", "1"),
    ("stroke", "none"),
    ("word-spacing", "0"),
    ("writing-mode", "lr-tb"),
];

impl Writer<'_, '_> {
    pub(super) fn label(&mut self, element: Node, style: &Style, id: Option<&str>) -> Result<()> {
        // Drawing programs keep their own data in one that no browser shows.
        if element.attribute("requiredExtensions").is_some_and(|needed| needed.trim() != XHTML) {
            return Ok(());
        }
        self.out.open("g");
        self.attributes(element, style, id)?;
        self.out.content()?;
        let [x, y, width, height] =
            ["x", "y", "width", "height"].map(|name| self.length(element, name, style).unwrap_or(0.0));
        if width > 0.0 && height > 0.0 && style.own("display") != Some("none") {
            let mut block = boxes::read(self.source, element, style)?;
            let mut marks = Vec::new();
            block.stack(
                Room { x: 0.0, y: 0.0, width, height: Some(height) },
                self.source.fonts,
                &mut marks,
            )?;
            self.out
                .open("svg")
                .attribute("x", x)
                .attribute("y", y)
                .attribute("width", width)
                .attribute("height", height);
            self.out.attribute(
                "overflow",
                style.own("overflow").filter(|&it| it == "visible").unwrap_or("hidden"),
            );
            RESET.iter().for_each(|(name, value)| _ = self.out.attribute(name, value));
            self.out.content()?;
            marks.iter().try_for_each(|mark| self.mark(mark))?;
            self.out.close("svg");
        }
        self.out.close("g");
        Ok(())
    }

    fn mark(&mut self, Mark { area, fill, text }: &Mark) -> Result<()> {
        let Some((shown, baseline, attributes)) = text else {
            self.out.open("rect").attribute("x", area.x0).attribute("y", area.y0);
            self.out.attribute("width", area.width().max(0.0)).attribute("height", area.height().max(0.0));
            self.out.attribute("fill", fill).content()?.close("rect");
            return Ok(());
        };
        self.out.open("text").attribute("y", area.y0 + baseline).attribute("fill", fill);
        attributes.iter().for_each(|(name, value)| _ = self.out.attribute(name, value));
        shown.finish("text", area.x0, &mut self.out)
    }
}
