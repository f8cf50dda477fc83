import type { Renderer, Shader } from 'framewell';
import type { ClipItem } from '../project/project.js';

export type Looks = Partial<Record<ClipItem['look'], Shader>>;

const BODIES = {
  noir: 'return vec4f(vec3f(smoothstep(0.05, 0.9, dot(source(uv).rgb, vec3f(0.21, 0.72, 0.07)))), 1);',
  vignette:
    'return vec4f(source(uv).rgb * (1 - smoothstep(0.35, 0.85, distance(uv, vec2f(0.5)))), 1);',
  prism:
    'let way = (uv - 0.5) * 0.02; return vec4f(source(uv - way).r, source(uv).g, source(uv + way).b, 1);',
};

/** Compiles a shader for each look. Without WebGPU there are no shaders, and the result is empty. */
export async function compileLooks(renderer: Renderer): Promise<Looks> {
  const looks: Looks = {};
  for (const [name, body] of renderer.kind === 'webgpu' ? Object.entries(BODIES) : []) {
    looks[name as keyof Looks] = await renderer.compile(`fn shade(uv: vec2f) -> vec4f { ${body} }`);
  }
  return looks;
}
