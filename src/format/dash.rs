//! A stroke's dashes.

use super::records::{Input, Output};
use super::tag;
use crate::base::error::Result;
use crate::geometry::Dash;

pub(super) fn read(fields: &mut Input) -> Result<Option<Dash>> {
    Ok(fields.option_with(tag::DASH, |fields| Dash::new(&fields.array()?, fields.get()?))?.flatten())
}

pub(super) fn write(dash: Option<&Dash>, out: &mut Output) -> Result<()> {
    let Some(dash) = dash else { return Ok(()) };
    out.record(tag::DASH, |out| out.array(dash.lengths()).and_then(|()| out.put(dash.offset())))
}
