import { readdirSync, readFileSync } from 'node:fs';
import { posix } from 'node:path';
import { describe, it } from 'node:test';
import { expect } from 'chai';
import ts from 'typescript';

const sources = ['core', 'codec', 'runtime', 'components', 'server', 'cli', 'demo']
  .flatMap((folder) => readdirSync(folder, { recursive: true }).map((name) => `${folder}/${name}`))
  .map((path) => path.replaceAll('\\', '/'))
  .filter((path) => path.endsWith('.ts') && !/\.(test|d)\.ts$/.test(path))
  .map((path) => ({ path, text: readFileSync(path, 'utf8') }));

/** The imports between the files and subfolders of each folder. Imports of types count too. */
function importsBetweenSiblings() {
  const graph = new Map();
  for (const { path, text } of sources) {
    for (const { fileName } of ts.preProcessFile(text).importedFiles) {
      if (!fileName.startsWith('.')) continue;
      const from = path.split('/');
      const to = posix.join(posix.dirname(path), fileName.replace(/js$/, 'ts')).split('/');
      const depth = from.findIndex((part, i) => part !== to[i]) + 1;
      const [importer, imported] = [from, to].map((parts) => parts.slice(0, depth).join('/'));
      graph.set(importer, (graph.get(importer) ?? new Set()).add(imported));
    }
  }
  return graph;
}

function circlesIn(graph) {
  const [circles, visited] = [[], new Set()];
  function visit(node, trail) {
    if (trail.includes(node)) circles.push([...trail.slice(trail.indexOf(node)), node].join(' → '));
    if (visited.has(node)) return;
    visited.add(node);
    for (const next of graph.get(node) ?? []) visit(next, [...trail, node]);
  }
  for (const node of graph.keys()) visit(node, []);
  return circles;
}

describe('the source', () => {
  it('has no circle of imports between files or between subfolders', () => {
    expect(circlesIn(importsBetweenSiblings()).join('\n')).to.equal('');
  });

  it('gives no two types one name, except the texture that each engine has', () => {
    const declaration = /^(?:export )?(?:abstract )?(?:class|interface|type) (\w+)/gm;
    const names = sources.flatMap(({ text }) =>
      [...text.matchAll(declaration)].map(([, name]) => name),
    );
    expect(names.filter((name, i) => names.indexOf(name) < i).join()).to.equal('PlayerTexture');
  });
});
