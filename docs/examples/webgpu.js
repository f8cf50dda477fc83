const code = `
@group(0) @binding(0) var video: texture_external;
@group(0) @binding(1) var linear: sampler;
struct Point { @builtin(position) position: vec4f, @location(0) uv: vec2f }

@vertex fn place(@builtin(vertex_index) corner: u32) -> Point {
  let uv = vec2f(f32(corner & 1), f32(corner >> 1)) * 2;
  return Point(vec4f(uv.x * 2 - 1, 1 - uv.y * 2, 0, 1), uv);
}
@fragment fn shade(point: Point) -> @location(0) vec4f {
  return textureSampleBaseClampToEdge(video, linear, point.uv);
}`;

export default async function show(player, canvas) {
  const device = await (await navigator.gpu.requestAdapter()).requestDevice();
  const format = navigator.gpu.getPreferredCanvasFormat();
  const context = canvas.getContext('webgpu');
  context.configure({ device, format, alphaMode: 'premultiplied' });
  const module = device.createShaderModule({ code });
  const pipeline = device.createRenderPipeline({
    layout: 'auto',
    vertex: { module },
    fragment: { module, targets: [{ format }] },
  });
  const sampler = device.createSampler({ minFilter: 'linear', magFilter: 'linear' });

  return function draw() {
    const encoder = device.createCommandEncoder();
    const view = context.getCurrentTexture().createView();
    const pass = encoder.beginRenderPass({
      colorAttachments: [{ view, loadOp: 'clear', storeOp: 'store' }],
    });
    if (player.frame) {
      const resources = [device.importExternalTexture({ source: player.frame }), sampler];
      const entries = resources.map((resource, binding) => ({ binding, resource }));
      pass.setPipeline(pipeline);
      pass.setBindGroup(
        0,
        device.createBindGroup({ layout: pipeline.getBindGroupLayout(0), entries }),
      );
      pass.draw(3);
    }
    pass.end();
    device.queue.submit([encoder.finish()]);
  };
}
