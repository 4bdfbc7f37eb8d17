//! Records dispatches in one compute pass, or in a pass for each stage when stages are timed. Heavy work is split
//! over several submissions.

use wgpu::{BindGroup, CommandEncoder, ComputePass, ComputePipeline};

use super::shaders::DISPATCH_ROW;
use super::timestamps::{MAX_PASSES, PassContent, Queries};
use crate::base::error::Result;
use crate::gpu::Device;
use crate::profile::report::Profile;
use crate::profile::stage::Stage;

pub(crate) struct Commands<'a> {
    encoder: &'a mut CommandEncoder,
    bindings: [&'a BindGroup; 2],
    profile: Profile,
    queries: Option<&'a Queries>,
    open: Option<ComputePass<'static>>,
    /// The estimated loop iterations of the dispatches that are recorded but not yet submitted.
    iterations: u64,
    /// Empty unless the submission is profiled.
    passes: Vec<PassContent>,
}

impl<'a> Commands<'a> {
    pub fn new(
        encoder: &'a mut CommandEncoder,
        bindings: [&'a BindGroup; 2],
        profile: Profile,
        queries: Option<&'a Queries>,
    ) -> Self {
        Self { encoder, bindings, profile, queries, open: None, iterations: 0, passes: Vec::new() }
    }

    /// Call before dispatches that take this many iterations. If they would bring the submission above `most`, the
    /// earlier dispatches are submitted first.
    pub fn reserve(&mut self, device: &Device, iterations: u64, most: u64) -> Result<()> {
        if self.iterations > 0 && self.iterations + iterations > most {
            self.open = None;
            self.iterations = 0;
            device.enqueue_heavy(std::mem::replace(self.encoder, device.encoder()).finish())?;
        }
        self.iterations += iterations;
        Ok(())
    }

    pub fn dispatch(
        &mut self,
        stage: Option<Stage>,
        pipeline: &ComputePipeline,
        params: &impl bytemuck::Pod,
        workgroups: u32,
    ) {
        let stage = stage.filter(|_| self.profile == Profile::Stages);
        if self.passes.last().is_some_and(|pass| pass.stage != stage) {
            self.open = None;
        }
        let mut pass = self.open.take().unwrap_or_else(|| self.begin_pass(stage));
        pass.set_pipeline(pipeline);
        pass.set_immediates(0, bytemuck::bytes_of(params));
        pass.dispatch_workgroups(workgroups.min(DISPATCH_ROW), workgroups.div_ceil(DISPATCH_ROW), 1);
        self.open = Some(pass);
        if let Some(pass) = self.passes.last_mut() {
            pass.dispatches += 1;
        }
    }

    fn begin_pass(&mut self, stage: Option<Stage>) -> ComputePass<'static> {
        let first_query = 2 * self.passes.len() as u32;
        let queries = self.queries.filter(|_| self.passes.len() < MAX_PASSES);
        let timestamp_writes = queries.map(|queries| wgpu::ComputePassTimestampWrites {
            query_set: &queries.set,
            beginning_of_pass_write_index: Some(first_query),
            end_of_pass_write_index: Some(first_query + 1),
        });
        if self.profile != Profile::Off {
            self.passes.push(PassContent { stage, dispatches: 0 });
        }
        let descriptor = wgpu::ComputePassDescriptor { label: None, timestamp_writes };
        let mut pass = self.encoder.begin_compute_pass(&descriptor).forget_lifetime();
        for (index, group) in (0..).zip(self.bindings) {
            pass.set_bind_group(index, group, &[]);
        }
        pass
    }

    /// Ends the last pass.
    pub fn finish(self) -> Vec<PassContent> {
        self.passes
    }
}
