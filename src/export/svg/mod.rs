//! Writes plain draws as an SVG, through quick-xml. `element.rs` formats values. Filters and text have their own files.

mod element;
mod filters;
mod text;

use std::sync::Arc;

use base64::Engine;
use foldhash::HashMap;
use kurbo::Affine;
use quick_xml::events::{BytesEnd, Event};

use self::element::{Element, blend_name};
use super::plain::{Group, Ink, Item, Picture, Pixmap, Shape, steps_per_unit};
use super::png::encode_png;
use crate::base::encoding::Encoding;
use crate::base::error::{Result, error};
use crate::{
    AlphaMode, BlendMode, Bounds, Cap, Extend, FillRule, Gradient, GradientShape, Join, MaskMode,
    PixelFormat, Stroke,
};

const FILL: [&str; 2] = ["fill", "fill-opacity"];
const USER_SPACE: &str = "userSpaceOnUse";

pub(super) fn write((page, items): (Bounds, Vec<Item>)) -> Result<Vec<u8>> {
    let xml = quick_xml::Writer::new(Vec::new());
    let mut writer =
        Writer { xml, steps: steps_per_unit(page), room: page, ids: 0, defined: HashMap::default() };
    let root = Element::new("svg")
        .with("xmlns", "http://www.w3.org/2000/svg")
        .with("xmlns:xlink", "http://www.w3.org/1999/xlink");
    let root = root.each(["width", "height"], [page.x1, page.y1]).numbers("viewBox", page.edges());
    writer.around(root, |writer| writer.items(&items))?;
    Ok(writer.xml.into_inner())
}

struct Writer {
    xml: quick_xml::Writer<Vec<u8>>,
    steps: f64,
    /// The box in which the present items can show.
    room: Bounds,
    ids: usize,
    /// The ids of pixmaps and clips, by their addresses.
    defined: HashMap<usize, usize>,
}

fn url(id: usize) -> String {
    format!("url(#t{id})")
}

fn even_odd(rule: FillRule) -> Option<&'static str> {
    (rule == FillRule::EvenOdd).then_some("evenodd")
}

impl Writer {
    fn event(&mut self, event: Event) -> Result<()> {
        self.xml.write_event(event).map_err(|cause| error!(Io, "the SVG cannot be written: {cause}"))
    }

    fn empty(&mut self, element: Element) -> Result<()> {
        self.event(Event::Empty(element.0))
    }

    fn around(&mut self, element: Element, content: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        let end: BytesEnd = element.0.to_end().into_owned();
        self.event(Event::Start(element.0))?;
        content(self)?;
        self.event(Event::End(end))
    }

    /// Writes an element that others refer to, and returns its id.
    fn define(&mut self, element: Element, content: impl FnOnce(&mut Self) -> Result<()>) -> Result<usize> {
        self.ids += 1;
        let id = self.ids;
        self.around(Element::new("defs"), |writer| {
            writer.around(element.with("id", format_args!("t{id}")), content)
        })?;
        Ok(id)
    }

    fn items_within(&mut self, items: &[Item], room: Bounds) -> Result<()> {
        let outer = std::mem::replace(&mut self.room, room);
        self.items(items).map(|()| self.room = outer)
    }

    fn items(&mut self, items: &[Item]) -> Result<()> {
        items.chunk_by(text::are_on_a_line).try_for_each(|run| match &run[0] {
            Item::Shape(shape) => self.shape(shape),
            Item::Text(_) => self.line(run),
            Item::Picture(picture) => self.picture(picture),
            Item::Group(group) => self.group(group),
        })
    }

    fn group(&mut self, group: &Group) -> Result<()> {
        let element = self.group_element(group)?;
        self.around(element, |writer| match &group.filter {
            None => writer.items(&group.items),
            Some(filter) => writer.filtered(filter, &group.items),
        })
    }

    #[inline(never)]
    fn group_element(
        &mut self,
        Group { clip, alpha, blend, mask, is_isolated, .. }: &Group,
    ) -> Result<Element> {
        let mut element = Element::new("g").maybe("opacity", (*alpha < 1.0).then_some(alpha));
        if let Some(clip) = clip {
            let address = Arc::as_ptr(clip).addr();
            if !self.defined.contains_key(&address) {
                let path = Element::path(&clip.0, self.steps).maybe("clip-rule", even_odd(clip.1));
                let id = self.define(Element::new("clipPath"), |writer| writer.empty(path))?;
                self.defined.insert(address, id);
            }
            element = element.with("clip-path", url(self.defined[&address]));
        }
        if let Some((items, mode)) = mask {
            let mask = Element::new("mask").with("maskUnits", USER_SPACE).within(self.room);
            let mask = mask.maybe("style", (*mode == MaskMode::Alpha).then_some("mask-type:alpha"));
            element = element.with("mask", url(self.define(mask, |writer| writer.items(items))?));
        }
        Ok(match *blend {
            BlendMode::Normal => element.maybe("style", is_isolated.then_some("isolation:isolate")),
            blend => element.with("style", format_args!("mix-blend-mode:{}", blend_name(blend))),
        })
    }

    #[inline(never)]
    fn filtered(
        &mut self,
        (filter, transform, region): &(crate::Filter, Affine, Bounds),
        items: &[Item],
    ) -> Result<()> {
        let id = self.filter(filter, *region)?;
        // The filter's lengths are in its layer's coordinates, and the items are in the page's.
        self.around(Element::new("g").transform("transform", *transform).with("filter", url(id)), |writer| {
            let inner = Element::new("g").transform("transform", transform.inverse());
            writer.around(inner, |writer| writer.items_within(items, region.transformed(*transform)))
        })
    }

    /// Gives an element its transform, and its ink as the attributes with these names.
    fn painted(
        &mut self,
        element: Element,
        names: [&str; 2],
        ink: &Ink,
        transform: Affine,
    ) -> Result<Element> {
        let element = element.transform("transform", transform);
        let id = match ink {
            Ink::Color(color) => return Ok(element.color(names, *color)),
            Ink::Gradient(gradient) => self.gradient(&gradient.0, transform.inverse() * gradient.1)?,
            Ink::Pattern(pattern) => {
                let tile = Bounds::new(0.0, 0.0, pattern.size[0], pattern.size[1]);
                let element = Element::new("pattern").with("patternUnits", USER_SPACE).within(tile);
                let element = element.transform("patternTransform", transform.inverse() * pattern.transform);
                self.define(element, |writer| writer.items_within(&pattern.items, tile))?
            }
        };
        Ok(element.with(names[0], url(id)))
    }

    fn gradient(&mut self, gradient: &Gradient, transform: Affine) -> Result<usize> {
        // From the gradient's start, so that far coordinates cost it no precision.
        let (element, start) = match gradient.shape {
            GradientShape::Linear { start, end } => (
                Element::new("linearGradient")
                    .each(["x1", "y1", "x2", "y2"], [0.0, 0.0, end.x - start.x, end.y - start.y]),
                start,
            ),
            GradientShape::Radial { start, start_radius, end, end_radius } => {
                let numbers = [0.0, 0.0, start_radius, end.x - start.x, end.y - start.y, end_radius];
                (Element::new("radialGradient").each(["fx", "fy", "fr", "cx", "cy", "r"], numbers), start)
            }
            GradientShape::Sweep { .. } => unreachable!("a sweep becomes a picture"),
        };
        let spread = match gradient.extend {
            Extend::Repeat => Some("repeat"),
            Extend::Reflect => Some("reflect"),
            _ => None,
        };
        let element = element.with("gradientUnits", USER_SPACE).maybe("spreadMethod", spread);
        self.define(
            element.transform("gradientTransform", transform.pre_translate(start.to_vec2())),
            |writer| {
                let stop = |it: &crate::Stop| {
                    Element::new("stop")
                        .with("offset", it.offset)
                        .color(["stop-color", "stop-opacity"], it.color)
                };
                gradient.stops.iter().try_for_each(|it| writer.empty(stop(it)))
            },
        )
    }

    #[inline(never)]
    fn shape(&mut self, Shape { path, rule, stroke, transform, ink, .. }: &Shape) -> Result<()> {
        let element = Element::path(path, self.steps);
        let element = match stroke {
            None => self.painted(element.maybe("fill-rule", even_odd(*rule)), FILL, ink, *transform),
            Some(stroke) => {
                self.painted(stroked(element, stroke), ["stroke", "stroke-opacity"], ink, *transform)
            }
        }?;
        self.empty(element)
    }

    #[inline(never)]
    fn picture(&mut self, Picture { pixmap, transform, is_smooth, .. }: &Picture) -> Result<()> {
        let address = Arc::as_ptr(pixmap).addr();
        if !self.defined.contains_key(&address) {
            let image = Element::new("image").each(["width", "height"], pixmap.size.map(f64::from));
            let id = self.define(image.with("xlink:href", data_url(pixmap)?), |_| Ok(()))?;
            self.defined.insert(address, id);
        }
        let element = Element::new("use").with("xlink:href", format_args!("#t{}", self.defined[&address]));
        self.empty(
            element
                .transform("transform", *transform)
                .maybe("style", (!is_smooth).then_some("image-rendering:pixelated")),
        )
    }
}

fn stroked(element: Element, stroke: &Stroke) -> Element {
    let cap = [(Cap::Round, "round"), (Cap::Square, "square")].into_iter().find(|it| it.0 == stroke.cap);
    let element = element
        .with("fill", "none")
        .each(["stroke-width"], [stroke.width])
        .maybe("stroke-linecap", cap.map(|it| it.1));
    let element = match stroke.join {
        Join::Round => element.with("stroke-linejoin", "round"),
        Join::Bevel => element.with("stroke-linejoin", "bevel"),
        _ => element
            .maybe("stroke-miterlimit", (stroke.miter_limit != 4.0).then_some(stroke.miter_limit as f32)),
    };
    stroke.dash.iter().fold(element, |element, dash| {
        element
            .numbers("stroke-dasharray", dash.lengths().iter().copied())
            .each(["stroke-dashoffset"], [dash.offset()])
    })
}

fn data_url(Pixmap { size: [width, height], pixels, jpeg }: &Pixmap) -> Result<String> {
    let base64 = base64::engine::general_purpose::STANDARD;
    if let Some(file) = jpeg {
        return Ok(format!("data:image/jpeg;base64,{}", base64.encode(&**file)));
    }
    let encoding = Encoding::new(PixelFormat::Rgba8, AlphaMode::Straight, Default::default());
    Ok(format!(
        "data:image/png;base64,{}",
        base64.encode(encode_png(pixels.clone(), *width, *height, encoding)?)
    ))
}
