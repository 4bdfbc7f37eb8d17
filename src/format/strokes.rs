//! How a path is stroked, for a draw or a clip.

use super::records::{Input, Output};
use super::tag;
use crate::base::error::Result;
use crate::geometry::{Dash, Stroke, WidthUnits};

pub(super) fn write(stroke: &Stroke, out: &mut Output) -> Result<()> {
    let [cap, end_cap] = stroke.caps();
    out.put([stroke.width, stroke.miter_limit])?;
    out.put((cap, stroke.join))?;
    if let Some(dash) = &stroke.dash {
        out.record(tag::DASH, |out| out.array(dash.lengths()).and_then(|()| out.put(dash.offset())))?;
    }
    out.option(tag::END_CAP, end_cap, cap)?;
    out.flag(tag::IN_PIXELS, stroke.width_units == WidthUnits::Pixels)
}

pub(super) fn read(fields: &mut Input) -> Result<Stroke> {
    Ok(Stroke {
        width: fields.get()?,
        miter_limit: fields.get()?,
        cap: fields.get()?,
        join: fields.get()?,
        dash: fields.option_with(tag::DASH, |fields| Dash::new(&fields.array()?, fields.get()?))?.flatten(),
        end_cap: fields.option_with(tag::END_CAP, Input::get)?,
        width_units: if fields.flag(tag::IN_PIXELS)? { WidthUnits::Pixels } else { WidthUnits::Scene },
    })
}
