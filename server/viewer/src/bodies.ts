// The geometry of the game's bodies, and of the posed parts in a story.

import * as THREE from "three";
import { mergeGeometries } from "three/addons/utils/BufferGeometryUtils.js";
import type { Box, Capsule, Game, MeshPart, Shapes } from "./api";
import { WORDS_PER_TRIANGLE } from "./level";
import { quaternion, vector } from "./shapes";

function capsuleGeometry({ from, to, radius }: Capsule): THREE.BufferGeometry {
  const axis = vector(to).sub(vector(from));
  const geometry = new THREE.CapsuleGeometry(radius, axis.length(), 3, 8);
  if (axis.length() > 0)
    geometry.applyQuaternion(
      new THREE.Quaternion().setFromUnitVectors(
        THREE.Object3D.DEFAULT_UP,
        axis.clone().normalize(),
      ),
    );
  return geometry.translate(...axis.multiplyScalar(0.5).add(vector(from)).toArray());
}

function boxGeometry({ min, max }: Box): THREE.BufferGeometry {
  return new THREE.BoxGeometry(...vector(max).sub(vector(min)).toArray()).translate(
    ...vector(min).lerp(vector(max), 0.5).toArray(),
  );
}

function placed(geometry: THREE.BufferGeometry, { position, rotation }: Box): THREE.BufferGeometry {
  return geometry.applyQuaternion(quaternion(rotation)).translate(...position);
}

export class Bodies {
  private readonly words: Float32Array;

  /** `bytes` has the level's triangles, and then those of the bodies' meshes. */
  constructor(
    private readonly game: Game,
    bytes: ArrayBuffer,
  ) {
    this.words = new Float32Array(bytes).subarray(game.drawn_triangles * WORDS_PER_TRIANGLE);
  }

  isObstacle(body: number): boolean {
    return this.game.bodies[body]?.obstacle ?? false;
  }

  /** One geometry for each bone that carries parts, as the rest pose has them. */
  boneGeometries(body: number): THREE.BufferGeometry[] {
    const { name, bones = [] } = this.game.bodies[body] ?? {};
    return bones.map((shapes) => mergeGeometries(this.geometriesOf(shapes, name)));
  }

  /** A mesh that the server has not sent for the body of that name is drawn as its box. */
  geometriesOf(
    { capsules, boxes = [], meshes = [] }: Shapes,
    body?: string,
  ): THREE.BufferGeometry[] {
    return [
      ...capsules.map(capsuleGeometry),
      ...boxes.map((box) => placed(boxGeometry(box), box)),
      ...meshes.map((mesh) => placed(this.meshGeometry(mesh, body) ?? boxGeometry(mesh), mesh)),
    ].map((geometry) =>
      geometry.index ? geometry.toNonIndexed().deleteAttribute("uv") : geometry,
    );
  }

  private meshGeometry(mesh: MeshPart, body?: string): THREE.BufferGeometry | undefined {
    // Two parts may share a name, and a story from a file may be of another game.
    const isSame = ({ part, min, max }: MeshPart): boolean =>
      part === mesh.part &&
      vector(min).equals(vector(mesh.min)) &&
      vector(max).equals(vector(mesh.max));
    const triangles =
      mesh.triangles ??
      this.game.bodies
        .find(({ name }) => name === body)
        ?.bones.flatMap(({ meshes = [] }) => meshes)
        .find(isSame)?.triangles;
    if (!triangles) return undefined;
    const [first, end] = triangles;
    const positions = new Float32Array((end - first) * 9);
    for (let triangle = first; triangle < end; triangle++) {
      const at = triangle * WORDS_PER_TRIANGLE;
      positions.set(this.words.subarray(at, at + 9), (triangle - first) * 9);
    }
    const geometry = new THREE.BufferGeometry();
    geometry.setAttribute("position", new THREE.BufferAttribute(positions, 3));
    geometry.computeVertexNormals();
    return geometry;
  }
}
