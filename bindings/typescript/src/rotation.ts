// Rotations, as quaternions of unit length.

import type { Vec3 } from "./messages";

/** x, y, z and w. */
export type Quaternion = [number, number, number, number];

/** `b` first, then `a`. */
export function product(a: Quaternion, b: Quaternion): Quaternion {
  const [[ax, ay, az, aw], [bx, by, bz, bw]] = [a, b];
  return [
    aw * bx + ax * bw + ay * bz - az * by,
    aw * by - ax * bz + ay * bw + az * bx,
    aw * bz + ax * by - ay * bx + az * bw,
    aw * bw - ax * bx - ay * by - az * bz,
  ];
}

export function rotate(rotation: Quaternion, vector: Vec3): Vec3 {
  const inverse: Quaternion = [-rotation[0], -rotation[1], -rotation[2], rotation[3]];
  const [x, y, z] = product(product(rotation, [...vector, 0]), inverse);
  return [x, y, z];
}

/** Three turns in degrees: about y, then about the turned x, then about the turned z. */
export function rotationOf(yaw: number, pitch: number, roll: number): Quaternion {
  const about = (axis: number, degrees: number) => {
    const half = (degrees * Math.PI) / 360;
    const turn: Quaternion = [0, 0, 0, Math.cos(half)];
    turn[axis] = Math.sin(half);
    return turn;
  };
  return product(product(about(1, yaw), about(0, pitch)), about(2, roll));
}

/** Degrees anticlockwise about +y, from -z. */
export function yawOf(rotation: Quaternion): number {
  const [x, , z] = rotate(rotation, [0, 0, 1]);
  return (Math.atan2(x, z) * 180) / Math.PI;
}
