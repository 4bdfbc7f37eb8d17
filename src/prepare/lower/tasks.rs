//! Cuts a large recording into tasks, so that several threads can each lower a run of them.
//!
//! Tasks are in painting order, and leave out what cannot show. A record depends only on its own draw, so the
//! runs' records, one after the other, are those that a single thread would have made.

use std::ops::Range;

use kurbo::Affine;

use super::Lowering;
use super::layers::Ending;
use super::window::{Context, Window};
use crate::base::error::{Result, try_reserve};
use crate::geometry::{Bounds, check_composed};
use crate::prepare::{Prepared, Record};
use crate::scene::{Block, CommandRef, Draw, LayerStyle, Recording};

/// A command with more work than this is cut into several tasks, where that is possible.
const TASK_WORK: u64 = 300;
/// A block is cut into its commands only above this much work, since cutting must visit each command.
const BLOCK_WORK: u64 = 2000;

/// With this many commands in the blocks that may show, a recording is worth an index.
pub(in crate::prepare) const MANY_COMMANDS: usize = 2048;

enum Work<'a> {
    Commands(&'a Block, Range<usize>),
    /// Some of a command's instances, glyphs or triangles.
    Items(CommandRef<'a>, Range<usize>),
    LayerStart(Box<Ending<'a>>),
    LayerEnd(Box<Ending<'a>>),
}

struct Task<'a> {
    work: Work<'a>,
    context: Context,
    /// The layers that are open around it.
    depth: u32,
    /// The work of all tasks up to and including this one.
    work_so_far: u64,
}

pub(in crate::prepare) struct Tasks<'a> {
    window: Window<'a>,
    list: Vec<Task<'a>>,
    depth: u32,
}

impl<'a> Tasks<'a> {
    pub fn of(recording: &'a Recording, transform: Affine, window: Window<'a>) -> Result<Self> {
        let mut tasks = Self { window, list: Vec::new(), depth: 0 };
        tasks.add_recording(recording, window.context(transform))?;
        Ok(tasks)
    }

    pub fn window(&self) -> Window<'a> {
        self.window
    }

    pub fn work(&self) -> u64 {
        self.list.last().map_or(0, |task| task.work_so_far)
    }

    /// One of `count` runs of about equal work, which may be empty.
    pub fn run(&self, index: usize, count: usize) -> Range<usize> {
        let start_of = |index: usize| match index {
            0 => 0,
            _ => self
                .list
                .partition_point(|task| task.work_so_far * count as u64 <= self.work() * index as u64),
        };
        start_of(index)..start_of(index + 1)
    }

    fn add(&mut self, work: Work<'a>, amount: u64, context: Context) -> Result<()> {
        try_reserve(&mut self.list, 1, "a chunk's draws")?;
        self.list.push(Task { work, context, depth: self.depth, work_so_far: self.work() + amount });
        Ok(())
    }

    fn add_recording(&mut self, recording: &'a Recording, context: Context) -> Result<()> {
        check_composed(context.transform)?;
        let window = self.window;
        let may_show = |bounds| window.may_show(bounds, &context);
        if self.wants_index(recording, &context) {
            let found = recording.commands_where(may_show)?;
            return found.into_iter().try_for_each(|(block, index)| self.add_command(block, index, context));
        }
        for (block, _) in recording.blocks().filter(|&(_, bounds)| may_show(bounds)) {
            if block.work <= BLOCK_WORK {
                self.add(Work::Commands(block, 0..block.commands.len()), block.work, context)?;
                continue;
            }
            for index in (0..block.commands.len()).filter(|&index| may_show(block.commands[index].bounds)) {
                self.add_command(block, index, context)?;
            }
        }
        Ok(())
    }

    /// Whether to search a recording through a spatial index. That pays if the recording is kept, little of it shows,
    /// and its draws are so scattered that few whole blocks can be skipped.
    fn wants_index(&self, recording: &Recording, context: &Context) -> bool {
        let area = |bounds: Bounds| (bounds.x1 - bounds.x0) * (bounds.y1 - bounds.y0);
        let shows_little =
            4.0 * area(context.scissor.into()) < area(recording.bounds.transformed(context.transform));
        if !shows_little || recording.command_count() < MANY_COMMANDS {
            return false;
        }
        let shown = recording.blocks().filter(|&(_, bounds)| self.window.may_show(bounds, context));
        let mut commands = shown.flat_map(|(block, _)| 0..block.commands.len());
        recording.has_index() || (!self.window.is_fleeting && commands.nth(MANY_COMMANDS).is_some())
    }

    fn add_command(&mut self, block: &'a Block, index: usize, context: Context) -> Result<()> {
        let command = block.command(index);
        let work = command.extent().work;
        let inside = self.window.cut_to(command.bounds, &context);
        match &command.command.draw {
            _ if inside.scissor.is_empty() => Ok(()),
            _ if work <= TASK_WORK => self.add(Work::Commands(block, index..index + 1), work, context),
            Draw::Instances { content, instances }
                if instances.len() == 1 || content.extent.draws > TASK_WORK =>
            {
                instances
                    .iter()
                    .try_for_each(|instance| self.add_recording(content, inside.placing(content, instance)))
            }
            // The instances share their outlines, so each costs only its records.
            Draw::Instances { content, .. } => {
                self.add_items(command, content.extent.work_of_copy(), context)
            }
            // A pattern may put one layer around the whole run, and cutting that would change overlapping glyphs.
            Draw::Glyphs(_) if command.draw.recordings().next().is_none() => {
                self.add_items(command, 1, context)
            }
            Draw::Circles(_) => self.add_items(command, work / command.draw.item_count() as u64, context),
            Draw::Mesh(_) => self.add_items(command, 3, context),
            Draw::Layer { content, style } if style.filter.is_none() && style.mask.is_none() => {
                self.add_layer(content, style, inside)
            }
            _ => self.add(Work::Commands(block, index..index + 1), work, context),
        }
    }

    fn add_items(&mut self, command: CommandRef<'a>, work_of_each: u64, context: Context) -> Result<()> {
        let count = command.draw.item_count();
        let step = (TASK_WORK / work_of_each.max(1)).max(1) as usize;
        for start in (0..count).step_by(step) {
            let items = start..count.min(start + step);
            self.add(Work::Items(command, items.clone()), items.len() as u64 * work_of_each, context)?;
        }
        Ok(())
    }

    fn add_layer(
        &mut self,
        content: &'a Recording,
        style: &'a LayerStyle,
        mut context: Context,
    ) -> Result<()> {
        let ending =
            Ending::of(style, self.window.clip_beyond_scissor(style.clip.as_ref(), &mut context), None);
        if context.scissor.is_empty() {
            return Ok(());
        }
        if ending.clip.is_none() && !ending.is_isolated {
            return self.add_recording(content, context);
        }
        self.add(Work::LayerStart(Box::new(ending)), 1, context)?;
        self.depth += 1;
        self.add_recording(content, context)?;
        self.depth -= 1;
        self.add(Work::LayerEnd(Box::new(ending)), 1, context)
    }
}

impl Lowering<'_> {
    /// Lowers a run of tasks. Layers may start in one run and end in another.
    pub fn tasks(self, tasks: &Tasks, run: Range<usize>) -> Result<Prepared> {
        self.counted(|this| this.each_task(&tasks.list[run.clone()]))
    }

    fn each_task(&mut self, tasks: &[Task]) -> Result<()> {
        for Task { work, context, depth, .. } in tasks {
            self.window.cancellation.check()?;
            self.depth = *depth;
            self.prepared.depth = self.prepared.depth.max(*depth);
            match work {
                Work::Commands(block, range) => self.commands(block, block.bounds, range.clone(), context)?,
                Work::Items(command, items) => self.command(*command, items.clone(), None, context)?,
                Work::LayerStart(ending) => {
                    let start = self.open_layer()?;
                    self.write_layer_start(start, ending, context);
                }
                Work::LayerEnd(ending) => {
                    // `shaders/clips.wgsl` reads the record before a clip's end, which must lie in this slice.
                    if self.scratch.records.is_empty() {
                        self.push(Record::default())?;
                    }
                    self.push_layer_end(ending, context)?;
                }
            }
        }
        Ok(())
    }
}
