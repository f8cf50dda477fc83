// framewell render docs/examples/three-movie.js -o flight.mp4 --resolution 720p --shutter 0.5

import { cameraInShots, cutsOf } from 'framewell';
import * as THREE from 'three';

const shots = [
  { kind: 'flyover', from: [-14, 0, 1.5], to: [2, 0, 1.5], height: 4, duration: 2 },
  { kind: 'orbit', eye: [0, 3, 10], target: [0, 1, 0], angle: 80, duration: 2, ease: 'ease-out' },
  {
    kind: 'path',
    duration: 2,
    keys: [
      { at: 0, eye: [8, 1, 1.5], target: [0, 1, 0] },
      { at: 1, eye: [3, 4, 4], target: [0, 1, 0], roll: 10 },
      { at: 2, eye: [-2, 9, 9], target: [0, 0, 0], fov: 35 },
    ],
  },
];

export default function createScene({ width, height }) {
  const renderer = new THREE.WebGLRenderer();
  renderer.setSize(width, height, false);
  const camera = new THREE.PerspectiveCamera(50, width / height);
  const world = new THREE.Scene().add(new THREE.HemisphereLight('#fff', '#346', 3));
  world.background = new THREE.Color('#9cf');
  for (let i = 0; i < 49; i++) {
    const color = `hsl(${i * 25}, 60%, 55%)`;
    const tower = new THREE.Mesh(
      new THREE.BoxGeometry(1, 1 + (i % 4), 1),
      new THREE.MeshLambertMaterial({ color }),
    );
    world.add(tower.translateX(((i % 7) - 3) * 3).translateZ((Math.floor(i / 7) - 3) * 3));
  }

  return {
    canvas: renderer.domElement,
    duration: 6,
    cuts: cutsOf(shots),
    update({ time }) {
      const { eye, target, fov, roll } = cameraInShots(shots, time);
      camera.position.set(...eye);
      camera.lookAt(...target);
      camera.rotateZ(THREE.MathUtils.degToRad(roll));
      camera.fov = fov;
    },
    draw({ jitter }) {
      camera.setViewOffset(width, height, jitter.x, jitter.y, width, height);
      renderer.render(world, camera);
    },
  };
}
