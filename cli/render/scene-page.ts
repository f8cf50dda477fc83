import type { MoviePlan, MovieProgress } from 'framewell';
import type { Browser, Page } from 'puppeteer-core';
import { unlessAborted } from '../../codec/abort.js';
import { FramewellError } from '../../codec/errors.js';
import type { Assignment, Summary, Trouble } from './page.js';
import type { Script } from './script.js';
import { SCRIPT_NAME, type Studio } from './studio.js';
import type { Wait } from './waits.js';

/** A draw that takes longer than this after a cancel may never end. */
const CANCEL_MS = 3000;

/** The browser's page with the scene in it. */
export class ScenePage {
  readonly #page: Page;
  readonly #studio: Studio;
  readonly #script: Script;
  /** An error that nobody caught, in a timer, say, or in a page's own script. */
  #stray?: FramewellError;
  readonly #givenUp = new AbortController();
  readonly #crashed = new AbortController();
  #onStray = (): void => {};

  static async open(
    browser: Browser,
    studio: Studio,
    script: Script,
    onProgress: (progress: MovieProgress) => void,
  ): Promise<ScenePage> {
    const page = await browser.newPage();
    const scenePage = new ScenePage(page, studio, script);
    await Promise.all([
      browser.setCookie(studio.cookie),
      page.setBypassCSP(true),
      page.exposeFunction('framewellProgress', onProgress),
    ]);
    await page.goto(studio.page, { timeout: 0 });
    const status = Number(
      await page.evaluate(`performance.getEntriesByType('navigation')[0].responseStatus`),
    );
    if (status >= 400)
      throw new FramewellError('not-found', `${studio.page} answered with status ${status}.`);
    return scenePage;
  }

  private constructor(page: Page, studio: Studio, script: Script) {
    this.#page = page;
    this.#studio = studio;
    this.#script = script;
    page.on('error', () => {
      const message = 'The page crashed. It may have run out of memory.';
      this.#crashed.abort(new FramewellError('scene-failed', message));
    });
    page.on('pageerror', (thrown) => {
      const { message = String(thrown), stack } = thrown as Error;
      this.#stray ??= this.#errorOf({ code: 'scene-failed', message, stack });
      this.#onStray();
    });
    page.on('console', (line) => {
      const isFavicon = line.location().url?.endsWith('/favicon.ico');
      if (!isFavicon && line.args().length + Number(line.type() === 'error') > 0)
        console.error(`[page] ${line.text()}`);
    });
  }

  prepare(options: object): Promise<MoviePlan> {
    const stray = new Promise<never>((_, reject) => (this.#onStray = () => reject(this.#stray!)));
    if (this.#stray) this.#onStray();
    return Promise.race([stray, this.#call<MoviePlan>('prepare', options)]);
  }

  async render(assignment: Assignment): Promise<Summary> {
    this.#onStray = () => this.cancel();
    const summary = await unlessAborted(
      this.#call<Summary>('render', assignment),
      this.#givenUp.signal,
    );
    if (this.#stray) throw this.#stray;
    return summary;
  }

  longestWait(): Promise<Wait | undefined> {
    return this.#call('longestWait');
  }

  cancel(): void {
    this.#call('cancel').catch(() => {});
    const giveUp = (): void => this.#givenUp.abort(this.#stray ?? new Error('Stopped.'));
    setTimeout(giveUp, CANCEL_MS).unref();
  }

  async #call<T>(name: string, argument?: object): Promise<T> {
    const call = `import(${JSON.stringify(this.#studio.script)}).then((driver) => driver.${name}(${JSON.stringify(argument)}))`;
    const result = (await unlessAborted(this.#page.evaluate(call), this.#crashed.signal)) as
      T | Trouble;
    if (result && typeof result === 'object' && 'trouble' in result)
      throw this.#errorOf(result.trouble);
    return result;
  }

  /** With the places in the user's own files that led to it. */
  #errorOf({ code, message, stack = '' }: Trouble['trouble']): FramewellError {
    const places = [...stack.matchAll(/(https?:\/\/\S+?):(\d+):(\d+)/g)].flatMap(
      ([, url, line, column]) =>
        url.endsWith(SCRIPT_NAME)
          ? (this.#script.placeOf(Number(line), Number(column)) ?? [])
          : `${this.#studio.fileAt(url)}:${line}:${column}`,
    );
    return new FramewellError(code, [message, ...places].join('\n    at '));
  }
}
