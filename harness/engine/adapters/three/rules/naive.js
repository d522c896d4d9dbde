// A first try, which is wrong: redraw a light's shadow when it or a mesh has moved, come or gone.

/** @returns {(scene: any, light: any) => boolean} */
export default function makeRule() {
  /** @type {WeakMap<object, string>} */
  const seen = new WeakMap();
  return (scene, light) => {
    const places = [light.matrixWorld.elements];
    scene.traverse((/** @type {any} */ object) => {
      if (object.isMesh) places.push(object.matrixWorld.elements);
    });
    const before = seen.get(light);
    seen.set(light, places.join());
    return seen.get(light) !== before;
  };
}
