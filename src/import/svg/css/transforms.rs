//! Evaluates CSS's transforms. Depth is flattened away, as it is without a perspective.

use cssparser::Parser;
use kurbo::{Affine, Point, Rect, Size};

use super::amounts::{self, Unit};
use super::{Parsed, Style, invalid, require, takes, whole, word};

/// The size that percentages refer to. It is asked for only if there is one.
type Reference<'r> = &'r dyn Fn() -> Size;

/// The transform that the property `name` gives: `transform`, `translate`, `rotate` or `scale`.
pub(crate) fn transform_of(name: &str, text: &str, style: &Style, size: Reference) -> Option<Affine> {
    whole(text, |input| {
        if takes(input, "none") {
            return Ok(Affine::IDENTITY);
        }
        if name != "transform" {
            let name = match name {
                "rotate" => {
                    ["x", "y", "z"].iter().find(|axis| takes(input, axis)).map(|axis| format!("rotate{axis}"))
                }
                _ => None,
            }
            .unwrap_or_else(|| name.into());
            return function(&name, input, false, style, size);
        }
        let mut product = Affine::IDENTITY;
        loop {
            let name = input.expect_function()?.to_ascii_lowercase();
            product *= input.parse_nested_block(|input| function(&name, input, true, style, size))?;
            if input.is_exhausted() {
                return Ok(product);
            }
        }
    })
}

fn function(
    name: &str,
    input: &mut Parser,
    has_commas: bool,
    style: &Style,
    size: Reference,
) -> Parsed<Affine> {
    let mut values = Vec::new();
    while values.is_empty() || !input.is_exhausted() {
        if has_commas && !values.is_empty() {
            input.expect_comma()?;
        }
        let is_down = values.len() == 1 || name == "translatey";
        values.push(match name {
            _ if name.starts_with("translate") => {
                let full = || if is_down { size().height } else { size().width };
                let amount = amounts::amount(input, style, Some(&full))?;
                require(amount.unit == Unit::Pixels || amount.value == 0.0).map(|()| amount.value)?
            }
            "rotate3d" if values.len() < 3 => amounts::share(input, style)?,
            _ if name.starts_with("rotate") || name.starts_with("skew") => {
                amounts::degrees(input, style)?.to_radians()
            }
            _ => amounts::share(input, style)?,
        });
    }
    Ok(match (name, &values[..]) {
        ("matrix", &[a, b, c, d, e, f]) => Affine::new([a, b, c, d, e, f]),
        ("matrix3d", &[a, b, _, 0.0, c, d, _, 0.0, _, _, _, _, e, f, _, 1.0]) => {
            Affine::new([a, b, c, d, e, f])
        }
        ("translate" | "translatex", &[x]) => Affine::translate((x, 0.0)),
        ("translate", &[x, y]) | ("translate" | "translate3d", &[x, y, _]) => Affine::translate((x, y)),
        ("translatey", &[y]) => Affine::translate((0.0, y)),
        ("translatez" | "scalez", [_]) => Affine::IDENTITY,
        ("scale", &[both]) => Affine::scale(both),
        ("scale", &[x, y]) | ("scale" | "scale3d", &[x, y, _]) => Affine::scale_non_uniform(x, y),
        ("scalex", &[x]) => Affine::scale_non_uniform(x, 1.0),
        ("scaley", &[y]) => Affine::scale_non_uniform(1.0, y),
        ("rotate" | "rotatez", &[angle]) => Affine::rotate(angle),
        ("rotatex", &[angle]) => Affine::scale_non_uniform(1.0, angle.cos()),
        ("rotatey", &[angle]) => Affine::scale_non_uniform(angle.cos(), 1.0),
        ("rotate3d", &[x, y, z, angle]) => about_axis([x, y, z], angle),
        ("skew" | "skewx", &[x]) => Affine::skew(x.tan(), 0.0),
        ("skew", &[x, y]) => Affine::skew(x.tan(), y.tan()),
        ("skewy", &[y]) => Affine::skew(0.0, y.tan()),
        _ => return invalid(),
    })
}

/// Rodrigues' formula.
fn about_axis(axis @ [x, y, z]: [f64; 3], angle: f64) -> Affine {
    let length = x.hypot(y).hypot(z);
    if length == 0.0 {
        return Affine::IDENTITY;
    }
    let ([x, y, z], (sine, cosine)) = (axis.map(|part| part / length), angle.sin_cos());
    let rest = 1.0 - cosine;
    Affine::new([
        cosine + x * x * rest,
        x * y * rest + z * sine,
        x * y * rest - z * sine,
        cosine + y * y * rest,
        0.0,
        0.0,
    ])
}

/// The point in a box that `transform-origin` gives.
pub(crate) fn origin_of(text: &str, style: &Style, area: Rect) -> Option<Point> {
    whole(text, |input| {
        let mut offsets = [None; 2];
        for index in 0..2 {
            if index == 1 && input.is_exhausted() {
                break;
            }
            let (axis, share) = match input.try_parse(word).as_deref() {
                Ok("left") => (0, 0.0),
                Ok("right") => (0, 1.0),
                Ok("top") => (1, 0.0),
                Ok("bottom") => (1, 1.0),
                Ok("center") => continue,
                Ok(_) => return invalid(),
                Err(_) => {
                    let full = || [area.width(), area.height()][index];
                    require(offsets[index].replace(amounts::length(input, style, Some(&full))?).is_none())?;
                    continue;
                }
            };
            require(offsets[axis].replace(share * [area.width(), area.height()][axis]).is_none())?;
        }
        if !input.is_exhausted() {
            amounts::length(input, style, None)?;
        }
        Ok(area.origin()
            + (offsets[0].unwrap_or(0.5 * area.width()), offsets[1].unwrap_or(0.5 * area.height())))
    })
}
