// The curves between values and light. `Transfer` in `src/base/conversion.rs` has the twin.

const PQ_M1 = 0.1593017578125;
const PQ_M2 = 78.84375;
const PQ_C1 = 0.8359375;
const PQ_C2 = 18.8515625;
const PQ_C3 = 18.6875;

fn to_light(value: f32, transfer: u32) -> f32 {
    if transfer == TRANSFER_LINEAR {
        return value;
    }
    if transfer == TRANSFER_PQ {
        let rooted = power(saturate(value), 1.0 / PQ_M2);
        return power(mul(max(sub(rooted, PQ_C1), 0.0), inverse_of(sub(PQ_C2, mul(rooted, PQ_C3)))), 1.0 / PQ_M1);
    }
    if abs(value) <= 0.04045 {
        return mul(value, 0.07739938);
    }
    return power(mul(add(abs(value), 0.055), 0.9478673), 2.4) * sign(value);
}

fn of_light(light: f32, transfer: u32) -> f32 {
    if transfer == TRANSFER_LINEAR {
        return light;
    }
    if transfer == TRANSFER_PQ {
        let raised = power(saturate(light), PQ_M1);
        return power(mul(add(mul(raised, PQ_C2), PQ_C1), inverse_of(add(mul(raised, PQ_C3), 1.0))), PQ_M2);
    }
    if abs(light) <= 0.0031308 {
        return mul(light, 12.92);
    }
    return sub(mul(power(abs(light), 0.41666666), 1.055), 0.055) * sign(light);
}
