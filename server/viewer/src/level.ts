// The level's triangles, coloured by material, with its movers where they now are.

import * as THREE from "three";
import type { Game, MoverPose } from "./api";
import { materialColour } from "./colours";
import { quaternion, vector } from "./shapes";

/** Nine floats for the corners, and the index of the surface. */
export const WORDS_PER_TRIANGLE = 10;
// Finding creases takes seconds beyond this.
const MAX_OUTLINED_TRIANGLES = 200_000;
// Stands for all that cannot move, in place of a mover's id.
const FIXED = -1;

/** A point on a face, and the face's unit normal on the side that it was seen from. */
export interface SurfacePoint {
  point: THREE.Vector3;
  normal: THREE.Vector3;
}

/** From where the level has a mover to where a pose has it. */
function matrixOf({ position, rotation, pivot }: MoverPose): THREE.Matrix4 {
  return new THREE.Matrix4()
    .makeRotationFromQuaternion(quaternion(rotation))
    .setPosition(vector(position).add(vector(pivot)))
    .multiply(new THREE.Matrix4().makeTranslation(vector(pivot).negate()));
}

/** Faces that move as one. `triangles` are their places in the level's list. */
interface Section {
  mesh: THREE.Mesh;
  outline: THREE.LineSegments;
  triangles: number[];
}

export class Level {
  readonly group = new THREE.Group();
  readonly bounds = new THREE.Box3();
  readonly usedMaterials = new Set<number>();
  private readonly ceiling = new THREE.Plane(new THREE.Vector3(0, -1, 0), Infinity);
  private readonly faceMaterial = new THREE.MeshLambertMaterial({
    vertexColors: true,
    side: THREE.DoubleSide,
    shadowSide: THREE.BackSide,
    clippingPlanes: [this.ceiling],
    clipShadows: true,
    polygonOffset: true,
    polygonOffsetFactor: 1,
    polygonOffsetUnits: 1,
  });
  private readonly outlineMaterial = new THREE.LineBasicMaterial({
    color: 0x0c1218,
    transparent: true,
    opacity: 0.3,
    clippingPlanes: [this.ceiling],
  });
  private readonly floats: Float32Array;
  private readonly words: Uint32Array;
  /** By mover. */
  private readonly sections = new Map<number, Section>();
  private absent = "";
  private moved = "[]";

  constructor(
    private readonly game: Game,
    bytes: ArrayBuffer,
  ) {
    this.floats = new Float32Array(bytes);
    this.words = new Uint32Array(bytes);
    for (let triangle = 0; triangle < game.drawn_triangles; triangle++) {
      const mover = this.surfaceOf(triangle)?.mover ?? FIXED;
      (this.sections.get(mover) ?? this.addSection(mover)).triangles.push(triangle);
    }
    this.build(new Set());
    this.bounds.setFromObject(this.group);
  }

  /** Takes the level out of the scene, and frees its memory on the graphics card. */
  dispose(): void {
    this.group.removeFromParent();
    for (const { mesh, outline } of this.sections.values()) {
      mesh.geometry.dispose();
      outline.geometry.dispose();
    }
    this.faceMaterial.dispose();
    this.outlineMaterial.dispose();
  }

  /** Returns whether that changed anything. */
  hide(objects: number[]): boolean {
    if (objects.join() === this.absent) return false;
    this.absent = objects.join();
    this.build(new Set(objects));
    return true;
  }

  /** A mover with no pose goes where the level has it. Returns whether that changed anything. */
  move(poses: MoverPose[]): boolean {
    const moved = JSON.stringify(poses);
    if (moved === this.moved) return false;
    this.moved = moved;
    for (const { mesh } of this.sections.values()) mesh.matrix.identity();
    for (const pose of poses) this.sections.get(pose.mover)?.mesh.matrix.copy(matrixOf(pose));
    this.group.updateMatrixWorld(true);
    return true;
  }

  /** All of a mover's faces in a pose, for the caller to dispose of. */
  geometryOf(pose: MoverPose): THREE.BufferGeometry {
    const triangles = pose.mover === FIXED ? [] : this.sections.get(pose.mover)?.triangles;
    return this.geometryFrom(triangles ?? []).applyMatrix4(matrixOf(pose));
  }

  cutAbove(height: number): void {
    this.ceiling.constant = height;
  }

  /** The first face along a ray that is not cut away. */
  pick(caster: THREE.Raycaster): SurfacePoint | undefined {
    const hit = this.facesAlong(caster).find(({ point }) => point.y <= this.ceiling.constant);
    if (!hit?.face) return undefined;
    const normal = hit.face.normal.transformDirection(hit.object.matrixWorld);
    return {
      point: hit.point,
      normal: normal.dot(caster.ray.direction) > 0 ? normal.negate() : normal,
    };
  }

  /** Metres to the first face along a unit direction, cut away or not. Infinity if there is none. */
  distanceAlong(from: THREE.Vector3, direction: THREE.Vector3): number {
    return this.facesAlong(new THREE.Raycaster(from, direction))[0]?.distance ?? Infinity;
  }

  private facesAlong(caster: THREE.Raycaster): THREE.Intersection[] {
    return caster.intersectObjects(this.group.children, false);
  }

  private surfaceOf(triangle: number): Game["surfaces"][number] | undefined {
    return this.game.surfaces[this.words[triangle * WORDS_PER_TRIANGLE + 9] ?? 0];
  }

  private addSection(mover: number): Section {
    const mesh = new THREE.Mesh(undefined, this.faceMaterial);
    const outline = new THREE.LineSegments(undefined, this.outlineMaterial);
    // A mover's shadow would have the whole level's drawn again at each move.
    Object.assign(mesh, {
      castShadow: mover === FIXED,
      receiveShadow: true,
      matrixAutoUpdate: false,
    });
    this.group.add(mesh.add(outline));
    const section = { mesh, outline, triangles: [] };
    this.sections.set(mover, section);
    return section;
  }

  private geometryFrom(triangles: number[]): THREE.BufferGeometry {
    const positions = new Float32Array(triangles.length * 9);
    triangles.forEach((triangle, index) => {
      const at = triangle * WORDS_PER_TRIANGLE;
      positions.set(this.floats.subarray(at, at + 9), index * 9);
    });
    const geometry = new THREE.BufferGeometry();
    geometry.setAttribute("position", new THREE.BufferAttribute(positions, 3));
    geometry.computeVertexNormals();
    return geometry;
  }

  private build(absent: Set<number>): void {
    const palette = this.game.materials.map(materialColour);
    for (const { mesh, outline, triangles } of this.sections.values()) {
      const present = triangles.filter((triangle) => {
        const surface = this.surfaceOf(triangle);
        return surface && !absent.has(surface.object);
      });
      const colours = new Float32Array(present.length * 9);
      present.forEach((triangle, index) => {
        const material = this.surfaceOf(triangle)?.material ?? 0;
        this.usedMaterials.add(material);
        for (let corner = 0; corner < 3; corner++)
          palette[material]?.toArray(colours, index * 9 + corner * 3);
      });
      mesh.geometry.dispose();
      mesh.geometry = this.geometryFrom(present);
      mesh.geometry.setAttribute("color", new THREE.BufferAttribute(colours, 3));
      if (this.game.drawn_triangles > MAX_OUTLINED_TRIANGLES) continue;
      outline.geometry.dispose();
      outline.geometry = new THREE.EdgesGeometry(mesh.geometry, 35);
    }
  }
}
