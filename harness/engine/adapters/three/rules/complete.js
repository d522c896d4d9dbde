// Redraws a light's shadow when anything that three.js reads for it has changed.

/** @param {any} texture */
function textureState(texture) {
  return texture && [texture.id, texture.version, texture.offset.toArray(), texture.repeat.toArray(), texture.rotation];
}

/** @param {any} mesh */
function casterState(mesh) {
  const { geometry, material } = mesh;
  const buffers = [geometry.index, ...Object.values(geometry.attributes), mesh.instanceMatrix];
  return [
    mesh.id, mesh.matrixWorld.elements, mesh.count, geometry.id,
    buffers.map((buffer) => buffer?.version),
    material.visible, material.side, material.shadowSide, material.alphaTest, textureState(material.map),
  ];
}

/** @returns {(scene: any, light: any) => boolean} */
export default function makeRule() {
  /** @type {WeakMap<object, string>} */
  const seen = new WeakMap();
  return (scene, light) => {
    const state = [light.matrixWorld.elements, light.target?.matrixWorld.elements, light.distance, light.angle];
    scene.traverseVisible((/** @type {any} */ object) => {
      if (object.isMesh && object.castShadow) state.push(casterState(object));
    });
    const before = seen.get(light);
    seen.set(light, JSON.stringify(state));
    return seen.get(light) !== before;
  };
}
