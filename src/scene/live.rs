//! Finds where a recording depends on things that can change without it: images, and the pixels under backdrops.

use foldhash::{HashMap, HashSet};
use kurbo::Affine;

use super::{Draw, Paint, PaintKind, PaintedMesh, Recording, Shared};
use crate::filter::Filter;
use crate::geometry::{Bounds, Lens, Rect};
use crate::image::{Image, Sampler};

impl Draw {
    /// The image that the draw itself shows.
    fn image(&self) -> Option<&Image> {
        match (self, self.paint().and_then(|(paint, _)| paint.source())) {
            (_, Some(PaintKind::Image(image, ..))) => Some(image),
            (Self::Mesh(painted), _) => painted.mesh.image().map(|(image, _)| image),
            _ => None,
        }
    }
}

impl Recording {
    /// Every image that the recording draws, without duplicates.
    pub fn images(&self) -> Vec<Image> {
        let mut found = HashMap::default();
        self.find_images(&mut found, &mut HashSet::default());
        found.into_values().collect()
    }

    fn find_images(&self, found: &mut HashMap<u64, Image>, seen: &mut HashSet<u64>) {
        if !self.extent.has_images || !seen.insert(self.id()) {
            return;
        }
        for draw in self.commands().map(|it| &it.command.draw) {
            found.extend(draw.image().map(|image| (image.id(), image.clone())));
            for inner in draw.recordings() {
                inner.find_images(found, seen);
            }
        }
    }

    /// Reports the areas that image updates affect, with the recording under `transform`. `updated` gives the changed
    /// rectangles of each image.
    pub fn for_each_update<'a>(
        &self,
        updated: &dyn Fn(&Image) -> &'a [Rect],
        transform: Affine,
        report: &mut dyn FnMut(Bounds),
    ) {
        if !self.extent.has_images {
            return;
        }
        for command in self.commands() {
            if !command.extent().has_images {
                continue;
            }
            let limit = command.tight_bounds().transformed(transform).rounded_out();
            let report = &mut |bounds: Bounds| {
                if let Some(inside) = bounds.intersect(limit).non_empty() {
                    report(inside);
                }
            };
            let is_updated =
                |content: &Recording| content.images().iter().any(|image| !updated(image).is_empty());
            match &command.draw {
                draw if draw.filter().is_some_and(|filter| filter.pictures().any(|it| is_updated(it))) => {
                    report(limit)
                }
                Draw::Backdrop(backdrop) => {
                    if let Some(mask) = &backdrop.mask {
                        mask.content.for_each_update(updated, transform, report);
                    }
                }
                // How far a texel reaches differs from place to place, so each draw that shows the image counts whole.
                Draw::Projected { content, projection } => {
                    let lens = Lens::new(None, transform, **projection);
                    for inner in content.commands().filter(|inner| inner.extent().has_images) {
                        let is_own = inner.draw.image().is_some_and(|image| !updated(image).is_empty());
                        if is_own || inner.draw.recordings().any(|it| is_updated(it)) {
                            report(lens.bounds(inner.tight_bounds()).inflated(0.5, 0.5));
                        }
                    }
                }
                Draw::Instances { content, instances } => {
                    for instance in instances.iter() {
                        content.for_each_update(updated, transform * instance.transform, report);
                    }
                }
                Draw::Layer { content, style } => {
                    let spread =
                        |bounds| style.filter.as_ref().map_or(bounds, |it| it.spread(bounds, transform));
                    // `for_each_backdrop` skips backdrops inside a filtered layer, so the canvas cannot spread damage
                    // through them. Report the whole layer instead.
                    let is_whole = style.filter.is_some() && content.extent.has_backdrops;
                    content.for_each_update(updated, transform, &mut |it| {
                        report(if is_whole { limit } else { spread(it) })
                    });
                    if let Some(mask) = &style.mask {
                        mask.content.for_each_update(updated, transform, report);
                    }
                }
                Draw::Mesh(painted) if painted.paint.shader.is_none() => {
                    mesh_updates(painted, updated, transform * painted.transform, report)
                }
                draw => {
                    if let Some((paint, own)) = draw.paint() {
                        paint_updates(paint, updated, transform * own, limit, report);
                    }
                }
            }
        }
    }

    /// Visits each backdrop's box, filter and transform, from back to front. Backdrops inside a filtered layer are
    /// left out, because they read only that layer.
    pub fn for_each_backdrop(&self, transform: Affine, visit: &mut dyn FnMut(Bounds, &Filter, Affine)) {
        self.find_backdrops(None, transform, visit);
    }

    /// With a lens, `transform` leads to its plane.
    fn find_backdrops(
        &self,
        lens: Option<&Lens>,
        transform: Affine,
        visit: &mut dyn FnMut(Bounds, &Filter, Affine),
    ) {
        if !self.extent.has_backdrops {
            return;
        }
        for command in self.commands() {
            match &command.draw {
                Draw::Backdrop(backdrop) => {
                    let masked = |visit: &mut dyn FnMut(Bounds, &Filter, Affine)| {
                        backdrop
                            .mask
                            .iter()
                            .for_each(|mask| mask.content.find_backdrops(lens, transform, visit));
                    };
                    masked(visit);
                    match lens.map(|lens| lens.under(transform)) {
                        Some(lens) => {
                            let bounds = lens.bounds(command.bounds).inflated(0.5, 0.5);
                            visit(bounds, &backdrop.filter, lens.typical(command.bounds));
                        }
                        None => visit(command.bounds.transformed(transform), &backdrop.filter, transform),
                    }
                    masked(visit);
                }
                Draw::Instances { content, instances } => {
                    for instance in instances.iter() {
                        content.find_backdrops(lens, transform * instance.transform, visit);
                    }
                }
                Draw::Projected { content, projection } => {
                    content.find_backdrops(
                        Some(&Lens::new(lens, transform, **projection)),
                        Affine::IDENTITY,
                        visit,
                    );
                }
                Draw::Layer { content, style } => {
                    if style.filter.is_none() {
                        content.find_backdrops(lens, transform, visit);
                    }
                    if let Some(mask) = &style.mask {
                        mask.content.find_backdrops(lens, transform, visit);
                    }
                }
                _ => {}
            }
        }
    }
}

/// Reports the pixels at which a paint reads an updated rectangle, or all of `limit` where those cannot be found.
fn paint_updates<'a>(
    paint: &Paint,
    updated: &dyn Fn(&Image) -> &'a [Rect],
    transform: Affine,
    limit: Bounds,
    report: &mut dyn FnMut(Bounds),
) {
    let Some(shader) = &paint.shader else { return };
    match &shader.source {
        PaintKind::Image(image, part, tiling) if !updated(image).is_empty() => {
            let sampler = Sampler::of_part(
                [image.size(), *part],
                (transform * shader.transform).inverse(),
                tiling.sampling,
            );
            let visible = limit.transformed(sampler.to_texels);
            let to_pixels = sampler.to_texels.inverse();
            if !(to_pixels.is_finite() && visible.longest_side() < 1e9) {
                return report(limit);
            }
            for &rect in updated(image) {
                let positions = sampler.positions_reading(rect, tiling.extend, visible);
                for bounds in positions {
                    report(bounds.transformed(to_pixels));
                }
            }
        }
        PaintKind::Pattern(Shared(content), ..)
            if content.images().iter().any(|it| !updated(it).is_empty()) =>
        {
            report(limit);
        }
        _ => {}
    }
}

/// Reports the bounds of each triangle that reads an updated rectangle of the mesh's image.
fn mesh_updates<'a>(
    PaintedMesh { mesh, paint, .. }: &PaintedMesh,
    updated: &dyn Fn(&Image) -> &'a [Rect],
    transform: Affine,
    report: &mut dyn FnMut(Bounds),
) {
    let Some((image, tiling)) = mesh.image().filter(|(image, _)| !updated(image).is_empty()) else { return };
    for triangle in mesh.triangles() {
        let Some(to_weights) = triangle.to_weights(transform) else { continue };
        let sampler =
            Sampler::new(image.size(), triangle.weights_to(image) * to_weights, tiling.sampling, true);
        let pixels = Bounds::of_points(triangle.corners(transform));
        // An antialiased triangle also paints pixels whose centres lie outside it.
        let margin = if paint.is_aliased { 1.0 / 128.0 } else { 1.0 };
        let visible = pixels.inflated(margin, margin).transformed(sampler.to_texels);
        let is_read = |&rect| !sampler.positions_reading(rect, tiling.extend, visible).is_empty();
        if visible.longest_side() > 1e9 || updated(image).iter().any(is_read) {
            report(pixels);
        }
    }
}
