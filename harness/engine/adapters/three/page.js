// The half of the three.js adapter that runs in the browser.
import * as THREE from "three";

/** @typedef {Record<string, any>} Entry A message or a part of one. */
/** @typedef {(scene: any, light: any) => boolean} Rule Whether a light's shadow is to be drawn again. */

const TABLES = ["meshes", "textures", "materials", "objects", "blocks", "lights"];
// Its shadow pass ignores vertex alpha, and has no mask that chooses a light's casters.
const FIELDS = ["spots", "blocks", "visible", "casts", "cutouts", "wrap", "filter", "uv_offset", "uv_scale",
  "uv_rotation", "cull", "in_place"];
/** @type {Entry} */
const WRAPS = { repeat: THREE.RepeatWrapping, clamp: THREE.ClampToEdgeWrapping, mirror: THREE.MirroredRepeatWrapping };
/** @type {Entry} */
const SIDES = { none: THREE.DoubleSide, back: THREE.FrontSide, front: THREE.BackSide };
const WHITE_TEXTURE = { pixels: "/////w==", size: [1, 1], wrap: "repeat", filter: "nearest" };

/** Lights colour a receiver whichever way it faces, and no caster covers it. */
function receiverMesh(/** @type {Entry} */ receivers) {
  const geometry = new THREE.BufferGeometry();
  geometry.setAttribute("position", new THREE.Float32BufferAttribute(receivers.positions, 3));
  geometry.setAttribute("normal", new THREE.Float32BufferAttribute(receivers.normals, 3));
  const mesh = new THREE.Mesh(geometry, new THREE.MeshLambertMaterial({ depthTest: false }));
  return Object.assign(mesh, { receiveShadow: true, renderOrder: 1 });
}

class Stage {
  /** @param {Entry} view @param {any} receivers @param {Rule} rule */
  constructor(view, receivers, rule) {
    this.view = view;
    this.rule = rule;
    this.scene = new THREE.Scene().add(receivers.clone(), new THREE.AmbientLight(0xffffff, view.show_casters ? 0.3 : 0));
    /** By table and name, the entry as it was last sent. @type {Record<string, Map<string, Entry>>} */
    this.entries = Object.fromEntries(TABLES.map((table) => [table, new Map()]));
    /** The same for the objects of three.js. @type {Record<string, Map<string, any>>} */
    this.made = Object.fromEntries(TABLES.map((table) => [table, new Map()]));
  }

  /** @param {Entry} message */
  edit(message) {
    /** @type {Record<string, (name: string, entry: Entry, changed: (field: string) => boolean) => void>} */
    const updates = { meshes: this.updateMesh, textures: this.updateTexture, materials: this.updateMaterial,
      objects: this.updateCaster, blocks: this.updateCaster, lights: this.updateLight };
    for (const table of TABLES) {
      for (const [name, entry] of Object.entries(message[table] ?? {})) {
        const before = this.entries[table].get(name) ?? {};
        if (entry === null) {
          this.remove(table, name);
          continue;
        }
        this.entries[table].set(name, entry);
        updates[table].call(this, name, entry, (field) => JSON.stringify(before[field]) !== JSON.stringify(entry[field]));
      }
    }
  }

  /** @param {string} table @param {string} name */
  remove(table, name) {
    const made = this.made[table].get(name);
    made?.removeFromParent?.();
    made?.map?.dispose();
    made?.dispose?.();
    this.made[table].delete(name);
    this.entries[table].delete(name);
  }

  dispose() {
    for (const table of TABLES) for (const name of [...this.made[table].keys()]) this.remove(table, name);
  }

  /** @param {string} name @param {Entry} entry @param {(field: string) => boolean} changed */
  updateMesh(name, entry, changed) {
    if (!["positions", "indices", "uvs"].some(changed)) return;
    const old = this.made.meshes.get(name);
    const uvs = entry.uvs ?? new Array((entry.positions.length / 3) * 2).fill(0);
    if (entry.in_place && !changed("indices") && old.attributes.position.array.length === entry.positions.length) {
      old.attributes.position.set(entry.positions).needsUpdate = true;
      old.attributes.uv.set(uvs).needsUpdate = true;
      old.computeBoundingSphere();
      for (const block of this.made.blocks.values()) block.computeBoundingSphere();
      return;
    }
    const geometry = new THREE.BufferGeometry().setIndex(entry.indices);
    geometry.setAttribute("position", new THREE.Float32BufferAttribute(entry.positions, 3));
    geometry.setAttribute("uv", new THREE.Float32BufferAttribute(uvs, 2));
    this.made.meshes.set(name, geometry);
    for (const caster of this.scene.children) {
      if (!old || caster.geometry !== old) continue;
      caster.geometry = geometry;
      caster.computeBoundingSphere?.();
    }
    old?.dispose();
  }

  /** In three.js the UV transform is the texture's, so each material has a texture of its own.
   * @param {string} name @param {Entry} _entry @param {(field: string) => boolean} changed */
  updateTexture(name, _entry, changed) {
    if (!["file", "size", "wrap", "filter"].some(changed)) return;
    for (const [user, entry] of this.entries.materials) if (entry.albedo_tex === name) this.paint(user, entry);
  }

  /** The shadow pass ignores a material's opacity, so the texture carries it.
   * @param {string} name @param {Entry} entry */
  paint(name, entry) {
    const source = this.entries.textures.get(entry.albedo_tex) ?? WHITE_TEXTURE;
    const bytes = Uint8Array.from(atob(source.pixels), (byte, at) =>
      at % 4 === 3 ? Math.min(255, byte.charCodeAt(0) * entry.albedo[3]) : byte.charCodeAt(0));
    const filter = source.filter === "nearest" ? THREE.NearestFilter : THREE.LinearFilter;
    const map = this.made.materials.get(name).map;
    const [width, height] = source.size;
    if (map.image.width !== width || map.image.height !== height) map.dispose();
    Object.assign(map, { image: { data: bytes, width, height }, wrapS: WRAPS[source.wrap], wrapT: WRAPS[source.wrap],
      magFilter: filter, minFilter: filter, needsUpdate: true });
  }

  /** @param {string} name @param {Entry} entry @param {(field: string) => boolean} changed */
  updateMaterial(name, entry, changed) {
    if (!this.made.materials.has(name)) {
      const options = { map: new THREE.DataTexture(), colorWrite: this.view.show_casters, depthWrite: this.view.show_casters };
      this.made.materials.set(name, this.view.show_casters
        ? new THREE.MeshLambertMaterial({ ...options, flatShading: true }) : new THREE.MeshBasicMaterial(options));
    }
    const material = this.made.materials.get(name);
    if (changed("albedo") || changed("albedo_tex")) this.paint(name, entry);
    material.color.fromArray(entry.albedo);
    material.alphaTest = entry.alpha_mode === "mask" ? entry.alpha_cutoff : 0;
    material.side = material.shadowSide = SIDES[entry.cull];
    material.map.offset.fromArray(entry.uv_offset);
    material.map.repeat.fromArray(entry.uv_scale);
    material.map.rotation = THREE.MathUtils.degToRad(entry.uv_rotation);
  }

  /** @param {string} name @param {Entry} entry @param {(field: string) => boolean} changed */
  updateCaster(name, entry, changed) {
    const casters = entry.matrices ? this.made.blocks : this.made.objects;
    const count = entry.matrices ? entry.matrices.length / 16 : 1;
    const geometry = this.made.meshes.get(entry.mesh);
    const material = this.made.materials.get(entry.material);
    if (!casters.has(name) || (entry.matrices && casters.get(name).count !== count)) {
      casters.get(name)?.removeFromParent().dispose();
      casters.set(name, entry.matrices ? new THREE.InstancedMesh(geometry, material, count) : new THREE.Mesh());
      this.scene.add(casters.get(name));
    }
    const caster = Object.assign(casters.get(name), { geometry, material, visible: entry.visible,
      castShadow: entry.casts, receiveShadow: this.view.show_casters, matrixAutoUpdate: false });
    if (changed("matrix")) {
      caster.matrix.fromArray(entry.matrix);
      caster.matrixWorldNeedsUpdate = true;
    }
    if (changed("matrices")) caster.instanceMatrix.set(entry.matrices).needsUpdate = true;
    caster.computeBoundingSphere?.();
  }

  /** @param {string} name @param {Entry} entry */
  updateLight(name, entry) {
    if (!this.made.lights.has(name)) {
      const made = Object.assign(entry.type === "spot" ? new THREE.SpotLight() : new THREE.PointLight(),
        { decay: 0, intensity: Math.PI });
      Object.assign(made.shadow, { autoUpdate: false, bias: this.view.show_casters ? -0.002 : 0 });
      made.shadow.mapSize.setScalar(Math.min(Math.max(this.view.map_size, 64), 1024));
      made.shadow.camera.near = 0.05;
      if (made.target) made.add(made.target);
      this.made.lights.set(name, made);
      this.scene.add(made);
    }
    const light = Object.assign(this.made.lights.get(name), { distance: entry.range, castShadow: entry.shadows });
    light.position.fromArray(entry.position);
    light.color.fromArray(entry.color);
    light.target?.position.fromArray(entry.direction);
    if (light.target) light.angle = THREE.MathUtils.degToRad(entry.outer_angle);
  }

  invalidate() {
    for (const light of this.made.lights.values()) light.shadow.needsUpdate = true;
  }

  /** What the application does before each frame. */
  applyRule() {
    this.scene.updateMatrixWorld();
    for (const light of this.made.lights.values())
      if (light.castShadow && this.rule(this.scene, light)) light.shadow.needsUpdate = true;
  }
}

export class Adapter {
  /** @param {() => Rule} makeRule Called for each stage, so that a rule may remember what it has seen. */
  constructor(makeRule) {
    if (typeof makeRule !== "function") throw new Error("The rule's default export must be a function.");
    this.makeRule = makeRule;
    // Chromium drops old contexts, so all stages share one.
    this.renderer = new THREE.WebGLRenderer({ antialias: false });
    Object.assign(this.renderer.shadowMap, { enabled: true, type: THREE.BasicShadowMap });
    /** @type {Map<string, Stage>} */
    this.stages = new Map();
    /** @type {Entry} */
    this.view = {};
    /** @type {any} */
    this.receivers = null;
    this.camera = new THREE.PerspectiveCamera();
    /** A program goes with its last material, and is slow to compile again. @type {Set<any>} */
    this.keptPrograms = new Set();
  }

  /** @param {Entry} message @returns {Entry} */
  answer(message) {
    const stage = this.stages.get(message.stage);
    if (message.type === "hello") return this.hello();
    if (message.type === "view") {
      this.setView(message);
    } else if (message.type === "reset") {
      stage?.dispose();
      this.stages.set(message.stage, new Stage(this.view, this.receivers, this.makeRule()));
    } else if (stage && message.type === "edit") {
      stage.edit(message);
    } else if (stage && message.type === "invalidate") {
      stage.invalidate();
    } else {
      return stage && message.type === "draw" ? this.draw(stage) : { error: "unknown message" };
    }
    return {};
  }

  hello() {
    const gl = this.renderer.getContext();
    const driver = gl.getParameter(gl.getExtension("WEBGL_debug_renderer_info")?.UNMASKED_RENDERER_WEBGL ?? gl.RENDERER);
    // Each shadow takes one of the 16 texture units that WebGL promises.
    return { exchange: 1, engine: "three.js", version: `r${THREE.REVISION}`, driver, fields: FIELDS, max_lights: 12 };
  }

  /** @param {Entry} view */
  setView(view) {
    for (const stage of this.stages.values()) stage.dispose();
    this.stages.clear();
    this.receivers?.geometry.dispose();
    this.receivers = receiverMesh(view.receivers);
    this.view = view;
    const [width, height] = view.size;
    this.renderer.setSize(width, height, false);
    this.camera = new THREE.PerspectiveCamera(view.camera.fov, width / height, view.camera.near, view.camera.far);
    this.camera.applyMatrix4(new THREE.Matrix4().fromArray(view.camera.matrix));
  }

  /** @param {Stage} stage */
  draw(stage) {
    const gl = this.renderer.getContext();
    const [width, height] = this.view.size;
    stage.applyRule();
    this.renderer.info.autoReset = false;
    this.renderer.info.reset();
    this.renderer.render(stage.scene, this.camera);
    for (const program of this.renderer.info.programs) {
      if (!this.keptPrograms.has(program)) ++program.usedTimes;
      this.keptPrograms.add(program);
    }
    const bytes = new Uint8Array(4 * width * height);
    gl.readPixels(0, 0, width, height, gl.RGBA, gl.UNSIGNED_BYTE, bytes);
    if (gl.isContextLost()) return { error: "the WebGL context was lost" };
    let rows = "";
    for (let y = height - 1; y >= 0; --y) rows += String.fromCharCode(...bytes.subarray(4 * width * y, 4 * width * (y + 1)));
    return { size: [width, height], draws: this.renderer.info.render.calls, pixels: btoa(rows) };
  }
}
