import { badArgument, FramewellError } from '../../core/errors.js';
import type { Size } from '../../core/size.js';
import type { PlacedLayer } from './layers.js';
import type { Shader } from './renderer.js';

export type TextureKind = 'external' | 'plain';

const SAMPLING: Record<TextureKind, { type: string; read: string }> = {
  external: {
    type: 'texture_external',
    read: 'textureSampleBaseClampToEdge(fw_texture, fw_sampler, uv)',
  },
  plain: { type: 'texture_2d<f32>', read: 'textureSampleLevel(fw_texture, fw_sampler, uv, 0)' },
};

export const PLAIN_SHADER: Shader = {
  code: 'fn shade(uv: vec2f) -> vec4f { return source(uv); }',
  params: {},
};

/** The host's code comes first, so that the compiler's line numbers are the host's own. */
export function layerWgsl({ code, params }: Shader, kind: TextureKind): string {
  const fields = Object.entries(params).map(([name, value]) => {
    const length = [value].flat().length;
    if (!/^[a-z]\w*$/i.test(name) || length < 1 || length > 4) throw badParameter(name);
    return `@size(16) ${name}: ${length === 1 ? 'f32' : `vec${length}f`},`;
  });
  return /* wgsl */ `${code}

struct FwUniforms {
  fw_centre: vec2f,
  fw_size: vec2f,
  fw_turn: vec2f,
  fw_canvas: vec2f,
  fw_tint: vec4f,
  ${fields.join('\n')}
}

@group(0) @binding(0) var<uniform> params: FwUniforms;
@group(0) @binding(1) var fw_sampler: sampler;
@group(0) @binding(2) var fw_texture: ${SAMPLING[kind].type};

fn source(uv: vec2f) -> vec4f {
  let premultiplied = ${SAMPLING[kind].read};
  return vec4f(premultiplied.rgb / max(premultiplied.a, 1e-6), premultiplied.a);
}

struct FwPoint {
  @builtin(position) position: vec4f,
  @location(0) local: vec2f,
}

@vertex fn fw_vertex(@builtin(vertex_index) corner: u32) -> FwPoint {
  // A pixel wider all round, to leave room for the soft edge.
  let local = (vec2f(f32(corner & 1), f32(corner >> 1)) - 0.5) * (abs(params.fw_size) + 2);
  let turn = params.fw_turn;
  let pixel = params.fw_centre + mat2x2f(turn.x, turn.y, -turn.y, turn.x) * local;
  return FwPoint(vec4f((pixel / params.fw_canvas * 2 - 1) * vec2f(1, -1), 0, 1), local);
}

@fragment fn fw_fragment(point: FwPoint) -> @location(0) vec4f {
  let inside = saturate(abs(params.fw_size) / 2 - abs(point.local) + 0.5);
  let colour = saturate(shade(point.local / params.fw_size + 0.5)) * params.fw_tint;
  return vec4f(colour.rgb, 1) * colour.a * inside.x * inside.y;
}`;
}

/** The contents of `FwUniforms` for a layer. */
export function layerUniforms(layer: PlacedLayer, canvas: Size): Float32Array<ArrayBuffer> {
  const defaults = layer.shader?.params ?? {};
  for (const [name, value] of Object.entries(layer.shader ? (layer.params ?? {}) : {})) {
    const known = Object.hasOwn(defaults, name);
    if (!known || [value].flat().length !== [defaults[name]].flat().length)
      throw badParameter(name);
  }
  const params = Object.keys(defaults).flatMap((name) =>
    [layer.params?.[name] ?? defaults[name], 0, 0, 0].flat().slice(0, 4),
  );
  // prettier-ignore
  return new Float32Array([
    layer.centreX, layer.centreY, layer.width, layer.height,
    Math.cos(layer.rotation), Math.sin(layer.rotation), canvas.width, canvas.height,
    ...layer.tint, layer.alpha,
    ...params,
  ]);
}

function badParameter(name: string): FramewellError {
  return badArgument(
    `The shader parameter "${name}" must be a WGSL name given to compile(), ` +
      'and hold the same one to four numbers throughout.',
  );
}
