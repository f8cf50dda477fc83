import { PlayerTexture } from 'framewell/three';
import * as THREE from 'three/webgpu';

export default async function show(player, canvas) {
  const renderer = await new THREE.WebGPURenderer({ canvas, alpha: true }).init();
  const material = new THREE.MeshBasicMaterial({
    map: new PlayerTexture(player),
    transparent: true,
  });
  const scene = new THREE.Scene().add(new THREE.Mesh(new THREE.PlaneGeometry(2, 2), material));
  const camera = new THREE.OrthographicCamera(-1, 1, 1, -1, -1, 1);
  return () => renderer.render(scene, camera);
}
