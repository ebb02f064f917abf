// The camera, the lights and the renderer.

import * as THREE from "three";
import { OrbitControls } from "three/addons/controls/OrbitControls.js";

const SKY = 0x18232e;

export class Stage {
  readonly scene = new THREE.Scene();
  readonly camera = new THREE.PerspectiveCamera(45, 1, 0.2, 20000);
  private readonly renderer: THREE.WebGLRenderer;
  private readonly controls: OrbitControls;
  private readonly sun = new THREE.DirectionalLight(0xfff2de, 1.9);
  private isStale = true;
  private coveredHeight = 0;

  constructor(readonly canvas: HTMLCanvasElement) {
    try {
      this.renderer = new THREE.WebGLRenderer({ canvas, antialias: true });
    } catch {
      throw new Error("The viewer needs WebGL 2, which this browser lacks or has switched off.");
    }
    this.renderer.setPixelRatio(Math.min(devicePixelRatio, 2));
    this.renderer.localClippingEnabled = true;
    this.renderer.shadowMap.enabled = true;
    this.renderer.shadowMap.autoUpdate = false;
    this.scene.background = new THREE.Color(SKY);
    this.scene.add(new THREE.HemisphereLight(0xcfe2ff, 0x6a645c, 1.5), this.sun, this.sun.target);
    this.controls = new OrbitControls(this.camera, canvas);
    this.controls.zoomToCursor = true;
    this.controls.addEventListener("change", () => {
      // A click may come before the next frame, which is when three.js would do this.
      this.camera.updateMatrixWorld();
      this.invalidate();
    });
    addEventListener("resize", () => this.resize());
    this.resize();
  }

  /** Lights a place, and has `resetCamera` look at it from behind, above and to one side. */
  frame(centre: THREE.Vector3, radius: number): void {
    this.controls.target0.copy(centre);
    this.controls.position0.set(-0.62, 0.72, 1.1).multiplyScalar(radius).add(centre);
    this.camera.far = Math.max(radius * 60, 2000);
    this.camera.near = radius / 200;
    this.scene.fog = new THREE.Fog(SKY, radius * 2.5, radius * 12);

    this.sun.target.position.copy(centre);
    this.sun.position
      .set(-1.4, 1.7, 0.5)
      .multiplyScalar(radius * 2)
      .add(centre);
    this.sun.castShadow = true;
    const reach = radius * 2;
    Object.assign(this.sun.shadow.camera, {
      left: -reach,
      right: reach,
      bottom: -reach,
      top: reach,
      far: radius * 9,
    });
    this.sun.shadow.camera.updateProjectionMatrix();
    this.sun.shadow.mapSize.set(2048, 2048);
    this.sun.shadow.normalBias = radius / 300;
    this.resize();
    this.relight();
  }

  resetCamera(): void {
    this.controls.reset();
  }

  /** Keeps the middle of the view in the middle of what a panel at the window's foot leaves. */
  setCoveredHeight(pixels: number): void {
    this.coveredHeight = pixels;
    this.resize();
  }

  /** Brings a place into the middle of the view, unless it is in sight already. */
  reveal(place: THREE.Vector3): void {
    const pixel = this.toPixel(place);
    const bottom = innerHeight - this.coveredHeight;
    if (pixel && pixel.x >= 0 && pixel.x <= innerWidth && pixel.y >= 0 && pixel.y <= bottom) return;
    this.camera.position.add(place).sub(this.controls.target);
    this.controls.target.copy(place);
    this.controls.update();
  }

  invalidate(): void {
    this.isStale = true;
  }

  relight(): void {
    this.renderer.shadowMap.needsUpdate = true;
    this.invalidate();
  }

  /** Draws only when something has changed, so that an idle page costs nothing. */
  run(animate: () => void): void {
    this.renderer.setAnimationLoop(() => {
      animate();
      if (this.isStale) this.renderer.render(this.scene, this.camera);
      this.isStale = false;
    });
  }

  /** Nothing for a point behind the camera. */
  toPixel(point: THREE.Vector3): THREE.Vector2 | undefined {
    const { x, y, z } = point.clone().project(this.camera);
    return Math.abs(z) > 1
      ? undefined
      : new THREE.Vector2(((x + 1) / 2) * innerWidth, ((1 - y) / 2) * innerHeight);
  }

  rayThrough(pixel: THREE.Vector2): THREE.Raycaster {
    const caster = new THREE.Raycaster();
    caster.setFromCamera(
      new THREE.Vector2((2 * pixel.x) / innerWidth - 1, 1 - (2 * pixel.y) / innerHeight),
      this.camera,
    );
    return caster;
  }

  private resize(): void {
    this.renderer.setSize(innerWidth, innerHeight, false);
    const shift = this.coveredHeight / 2;
    this.camera.setViewOffset(innerWidth, innerHeight, 0, shift, innerWidth, innerHeight);
    this.invalidate();
  }
}
