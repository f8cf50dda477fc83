import type { Project } from './project.js';

/** The project, and one undo history for all that edits it. */
export class History {
  readonly #changed: (committed: boolean) => void;
  readonly #past: Project[] = [];
  #future: Project[] = [];
  #committed: Project;
  #live?: Project;

  constructor(project: Project, changed: (committed: boolean) => void) {
    this.#committed = project;
    this.#changed = changed;
  }

  get project(): Project {
    return this.#live ?? this.#committed;
  }

  get canUndo(): boolean {
    return this.#past.length > 0;
  }

  get canRedo(): boolean {
    return this.#future.length > 0;
  }

  /** Shows a project during a drag, without an undo step. With no argument, it goes back to the committed one. */
  preview(project?: Project): void {
    this.#live = project;
    this.#changed(false);
  }

  commit(project = this.project): void {
    if (JSON.stringify(project) === JSON.stringify(this.#committed)) return this.preview();
    this.#future = [];
    this.#past.push(this.#committed);
    this.#become(project);
  }

  undo(): void {
    this.#step(this.#past, this.#future);
  }

  redo(): void {
    this.#step(this.#future, this.#past);
  }

  #step(from: Project[], to: Project[]): void {
    if (from.length === 0) return;
    to.push(this.#committed);
    this.#become(from.pop()!);
  }

  #become(project: Project): void {
    this.#committed = project;
    this.#live = undefined;
    this.#changed(true);
  }
}
