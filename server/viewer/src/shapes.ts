// What the aim, the live view and a story are drawn with.

import * as THREE from "three";
import type { Point, Rotation } from "./api";
import { eventColour } from "./colours";

export const vector = (point: Point): THREE.Vector3 => new THREE.Vector3(...point);
export const quaternion = (rotation: Rotation): THREE.Quaternion =>
  new THREE.Quaternion(...rotation).normalize();

function discTexture(): THREE.Texture {
  const canvas = Object.assign(document.createElement("canvas"), { width: 32, height: 32 });
  const pen = canvas.getContext("2d");
  if (pen) {
    pen.arc(16, 16, 13, 0, 2 * Math.PI);
    Object.assign(pen, { fillStyle: "white", strokeStyle: "#222", lineWidth: 4 });
    pen.fill();
    pen.stroke();
  }
  return new THREE.CanvasTexture(canvas);
}

export interface Dot {
  position: THREE.Vector3;
  colour: number;
}

/** Discs of one size on the screen. */
export class Dots extends THREE.Points {
  constructor(pixels: number, showsThroughWalls: boolean) {
    super(
      undefined,
      new THREE.PointsMaterial({
        size: pixels,
        sizeAttenuation: false,
        vertexColors: true,
        map: discTexture(),
        alphaTest: 0.4,
        transparent: true,
        depthTest: !showsThroughWalls,
        fog: false,
      }),
    );
    this.renderOrder = pixels;
  }

  show(dots: Dot[]): void {
    const colours = dots.flatMap(({ colour }) => new THREE.Color(colour).toArray());
    this.geometry.dispose();
    this.geometry = new THREE.BufferGeometry()
      .setFromPoints(dots.map(({ position }) => position))
      .setAttribute("color", new THREE.Float32BufferAttribute(colours, 3));
  }
}

export function marksOf(events: { event: string; position: Point }[]): Dot[] {
  return events.flatMap(({ event, position }) => {
    const colour = eventColour(event);
    return colour === undefined ? [] : [{ position: vector(position), colour }];
  });
}
