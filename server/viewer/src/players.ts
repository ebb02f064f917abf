// Live players and other targets in their poses, and their names.

import * as THREE from "three";
import type { Target } from "./api";
import type { Bodies } from "./bodies";
import { COLOURS, teamColour } from "./colours";
import { byId, make } from "./page";
import { displayName } from "./roster";
import { quaternion, vector } from "./shapes";
import type { Stage } from "./stage";

// More names than this would hide the level.
const MAX_LABELS = 16;
// Seconds in which a figure covers most of the way to where it was last heard to be.
const EASING = 0.06;
// In metres and radians. A figure that is this near its pose takes it, and stops being redrawn.
const ARRIVED = 1e-3;
// A click picks the figure whose origin is nearest on the screen, if it is this near.
const PICK_PIXELS = 28;
const MAX_FORMER_NAMES = 256;
const NUMBERS_PER_BONE = 7;
const UNSCALED = new THREE.Vector3(1, 1, 1);

interface Figure {
  target: Target;
  isFrozen: boolean;
  label: HTMLElement;
  position: THREE.Vector3;
  rotation: THREE.Quaternion;
}

const poseKey = ({ body, team, position, rotation, bones }: Target): string =>
  [body, team, position, rotation, bones].join();

/** Draws all the figures of one body with one call for each bone, however many there are. */
class Crowd {
  readonly group = new THREE.Group();
  private meshes: THREE.InstancedMesh[] = [];
  private capacity = 0;

  constructor(
    private readonly geometries: THREE.BufferGeometry[],
    private readonly material: THREE.Material,
  ) {}

  show(figures: Figure[]): void {
    if (figures.length > this.capacity) this.reserve(2 * figures.length);
    const [body, bone] = [new THREE.Matrix4(), new THREE.Matrix4()];
    const [offset, turn, colour] = [new THREE.Vector3(), new THREE.Quaternion(), new THREE.Color()];
    figures.forEach(({ target: { team, bones }, isFrozen, position, rotation }, instance) => {
      body.compose(position, rotation, UNSCALED);
      colour.set(isFrozen ? COLOURS.frozenBody : teamColour(team));
      this.meshes.forEach((mesh, index) => {
        if (bones) {
          offset.fromArray(bones, index * NUMBERS_PER_BONE).divideScalar(1000);
          turn.fromArray(bones, index * NUMBERS_PER_BONE + 3).normalize();
          bone.compose(offset, turn, UNSCALED).premultiply(body);
        }
        mesh.setMatrixAt(instance, bones ? bone : body);
        mesh.setColorAt(instance, colour);
      });
    });
    for (const mesh of this.meshes) {
      mesh.count = figures.length;
      mesh.instanceMatrix.needsUpdate = true;
      if (mesh.instanceColor) mesh.instanceColor.needsUpdate = true;
    }
  }

  dispose(): void {
    this.group.removeFromParent();
    for (const mesh of this.meshes) mesh.dispose();
    for (const geometry of this.geometries) geometry.dispose();
  }

  private reserve(capacity: number): void {
    for (const mesh of this.meshes) mesh.removeFromParent().dispose();
    this.capacity = capacity;
    this.meshes = this.geometries.map((geometry) =>
      Object.assign(new THREE.InstancedMesh(geometry, this.material, capacity), {
        frustumCulled: false,
      }),
    );
    this.group.add(...this.meshes);
  }
}

export class Players {
  private readonly figures = new Map<number, Figure>();
  /** Of those that vanished last, since a shot can be launched just after its shooter died. */
  private readonly formerNames = new Map<number, string>();
  /** By body, for those that have been in the room. */
  private readonly crowds = new Map<number, Crowd>();
  private readonly material = new THREE.MeshLambertMaterial({
    emissive: 0x303030,
    side: THREE.DoubleSide,
  });
  private isStale = false;

  constructor(
    private readonly stage: Stage,
    private bodies: Bodies,
  ) {}

  /** Takes the bodies of an edited game. */
  setBodies(bodies: Bodies): void {
    this.clear();
    for (const crowd of this.crowds.values()) crowd.dispose();
    this.crowds.clear();
    this.bodies = bodies;
  }

  /** The target that is drawn nearest to a pixel, if any is near. */
  targetAt(pixel: THREE.Vector2): number | undefined {
    let best: { id?: number; gap: number } = { gap: PICK_PIXELS };
    for (const [id, { position }] of this.figures) {
      const gap = this.stage.toPixel(position)?.distanceTo(pixel) ?? Infinity;
      if (gap < best.gap) best = { id, gap };
    }
    return best.id;
  }

  nameOf(id: number): string | undefined {
    const figure = this.figures.get(id);
    return figure ? displayName(figure.target) : this.formerNames.get(id);
  }

  /** Returns whether an obstacle has come, gone or moved. */
  update(targets: Target[]): boolean {
    const changed: Target[] = [];
    const present = new Set(targets.map(({ id }) => id));
    for (const [id, { target, label }] of this.figures) {
      if (present.has(id)) continue;
      label.remove();
      this.figures.delete(id);
      this.formerNames.set(id, displayName(target));
      changed.push(target);
    }
    for (const id of [...this.formerNames.keys()].slice(0, -MAX_FORMER_NAMES))
      this.formerNames.delete(id);
    for (const target of targets) {
      const figure = this.figures.get(target.id);
      if (figure && poseKey(figure.target) === poseKey(target)) continue;
      changed.push(target, figure?.target ?? target);
      if (figure) figure.target = target;
      else this.add(target);
    }
    this.isStale ||= changed.length > 0;
    return changed.some(({ body }) => this.bodies.isObstacle(body));
  }

  clear(): void {
    this.update([]);
    this.formerNames.clear();
  }

  /** Marks just these as frozen. */
  freeze(ids: number[]): void {
    const frozen = new Set(ids);
    for (const [id, figure] of this.figures) {
      if (figure.isFrozen === frozen.has(id)) continue;
      figure.isFrozen = frozen.has(id);
      figure.label.classList.toggle("frozen", figure.isFrozen);
      this.isStale = true;
    }
  }

  animate(seconds: number): void {
    for (const figure of this.figures.values()) {
      this.ease(figure, 1 - Math.exp(-seconds / EASING));
      const { label, position } = figure;
      const pixel = this.figures.size > MAX_LABELS ? undefined : this.stage.toPixel(position);
      label.hidden = !pixel;
      if (pixel) Object.assign(label.style, { left: `${pixel.x}px`, top: `${pixel.y - 8}px` });
    }
    if (!this.isStale) return;
    this.isStale = false;
    const figures = [...this.figures.values()];
    for (const { target } of figures) this.ensureCrowd(target.body);
    for (const [body, crowd] of this.crowds)
      crowd.show(figures.filter(({ target }) => target.body === body));
    this.stage.invalidate();
  }

  private ease({ target, position, rotation }: Figure, share: number): void {
    const [place, facing] = [vector(target.position), quaternion(target.rotation)];
    if (position.equals(place) && rotation.equals(facing)) return;
    this.isStale = true;
    position.lerp(place, share);
    rotation.slerp(facing, share).normalize();
    if (position.distanceTo(place) > ARRIVED || rotation.angleTo(facing) > ARRIVED) return;
    position.copy(place);
    rotation.copy(facing);
  }

  private ensureCrowd(body: number): void {
    if (this.crowds.has(body)) return;
    const crowd = new Crowd(this.bodies.boneGeometries(body), this.material);
    this.crowds.set(body, crowd);
    this.stage.scene.add(crowd.group);
  }

  private add(target: Target): void {
    const label = make("span", displayName(target));
    byId("labels").append(label);
    this.figures.set(target.id, {
      target,
      isFrozen: false,
      label,
      position: vector(target.position),
      rotation: quaternion(target.rotation),
    });
  }
}
