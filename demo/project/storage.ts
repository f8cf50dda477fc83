import { parseProject } from './parse.js';
import type { Project } from './project.js';

const KEY = 'framewell-demo-project';

/** The project from the last visit. If it cannot be read, it is copied to a key that no edit overwrites. */
export function storedProject(): Project | undefined {
  const json = localStorage.getItem(KEY);
  try {
    return json === null ? undefined : parseProject(json);
  } catch (cause) {
    localStorage.setItem(`${KEY}-unreadable`, json!);
    throw cause;
  }
}

export function store(project: Project): void {
  localStorage.setItem(KEY, JSON.stringify(project));
}

/** Follows edits in other tabs, which would otherwise be overwritten. */
export function onStoredElsewhere(adopt: (project: Project) => void): void {
  addEventListener(
    'storage',
    ({ key, newValue }) => key === KEY && newValue && adopt(parseProject(newValue)),
  );
}
