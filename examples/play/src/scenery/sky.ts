// A late afternoon: the sky, the haze and the light.
import {
  BackSide,
  Color,
  DirectionalLight,
  Fog,
  HemisphereLight,
  Mesh,
  type Scene,
  ShaderMaterial,
  SphereGeometry,
} from "three";

const HAZE = new Color("#f6dcbc");

export function addSky(scene: Scene): void {
  const material = new ShaderMaterial({
    side: BackSide,
    depthWrite: false,
    uniforms: { low: { value: HAZE }, middle: { value: new Color("#9fcbe8") }, high: { value: new Color("#4687d1") } },
    vertexShader: `
      varying float height;
      void main() {
        height = normalize(position).y;
        gl_Position = projectionMatrix * modelViewMatrix * vec4(position, 1.0);
      }`,
    fragmentShader: `
      uniform vec3 low, middle, high;
      varying float height;
      void main() {
        vec3 colour = mix(low, middle, smoothstep(0.03, 0.24, height));
        gl_FragColor = vec4(mix(colour, high, smoothstep(0.16, 0.6, height)), 1.0);
        #include <colorspace_fragment>
      }`,
  });
  const dome = new Mesh(new SphereGeometry(500, 24, 24), material);
  // Drawn last, it costs only the pixels that nothing else covers.
  dome.renderOrder = 1;

  const sun = new DirectionalLight("#ffe6c2", 3.6);
  sun.position.set(-19, 18, -20);
  sun.castShadow = true;
  Object.assign(sun.shadow.camera, { left: -16, right: 16, top: 12, bottom: -12, near: 5, far: 60 });
  Object.assign(sun.shadow, { normalBias: 0.03, bias: -0.0004, radius: 1.5 });
  sun.shadow.mapSize.set(2048, 2048);

  scene.fog = new Fog(HAZE, 22, 330);
  scene.add(dome, sun, new HemisphereLight("#c2d8ff", "#b8a27a", 1.9));
}
