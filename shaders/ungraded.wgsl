// Takes the place of `grade.wgsl` for a target without a colour transform.

const GRADES = false;

fn graded(given: vec3f) -> vec3f {
    return given;
}
