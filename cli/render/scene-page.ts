import type { MoviePlan, MovieProgress } from 'framewell';
import type { Browser, Page } from 'puppeteer-core';
import { unlessAborted } from '../../core/abort.js';
import { FramewellError } from '../../core/errors.js';
import type { RenderRequest, Summary, PageFailure } from './page.js';
import type { Script } from './script.js';
import { SCRIPT_NAME, type SceneServer } from './scene-server.js';
import type { Wait } from './waits.js';

/** How long to wait for the current draw after a cancel. A draw that takes longer may never end. */
const CANCEL_MS = 3000;

/** The browser's page with the scene in it. */
export class ScenePage {
  readonly #page: Page;
  readonly #server: SceneServer;
  readonly #script: Script;
  /** The page's first uncaught error, from a timer or the page's own script, for example. */
  #uncaught?: FramewellError;
  readonly #givenUp = new AbortController();
  readonly #crashed = new AbortController();
  #onUncaught = (): void => {};

  static async open(
    browser: Browser,
    server: SceneServer,
    script: Script,
    onProgress: (progress: MovieProgress) => void,
  ): Promise<ScenePage> {
    const page = await browser.newPage();
    const scenePage = new ScenePage(page, server, script);
    await Promise.all([
      browser.setCookie(server.cookie),
      page.setBypassCSP(true),
      page.exposeFunction('framewellProgress', onProgress),
    ]);
    await page.goto(server.page, { timeout: 0 });
    const navigation = `performance.getEntriesByType('navigation')[0]`;
    const status = Number(await page.evaluate(`${navigation}.responseStatus`));
    if (status >= 400)
      throw new FramewellError('not-found', `${server.page} answered with status ${status}.`);
    return scenePage;
  }

  private constructor(page: Page, server: SceneServer, script: Script) {
    this.#page = page;
    this.#server = server;
    this.#script = script;
    page.on('error', () => {
      const message = 'The page crashed. It may have run out of memory.';
      this.#crashed.abort(new FramewellError('scene-failed', message));
    });
    page.on('pageerror', (thrown) => {
      const { message = String(thrown), stack } = thrown as Error;
      this.#uncaught ??= this.#errorOf({ code: 'scene-failed', message, stack });
      this.#onUncaught();
    });
    page.on('console', (line) => {
      const isFavicon = line.location().url?.endsWith('/favicon.ico');
      if (!isFavicon && line.args().length + Number(line.type() === 'error') > 0)
        console.error(`[page] ${line.text()}`);
    });
  }

  prepare(options: object): Promise<MoviePlan> {
    const uncaught = new Promise<never>(
      (_, reject) => (this.#onUncaught = () => reject(this.#uncaught!)),
    );
    if (this.#uncaught) this.#onUncaught();
    return Promise.race([uncaught, this.#call<MoviePlan>('prepare', options)]);
  }

  async run(method: 'render' | 'exportFile', request: Partial<RenderRequest>): Promise<Summary> {
    this.#onUncaught = () => this.cancel();
    const rendering = this.#call<Summary>(method, request);
    const summary = await unlessAborted(rendering, this.#givenUp.signal);
    if (this.#uncaught) throw this.#uncaught;
    return summary;
  }

  longestWait(): Promise<Wait | undefined> {
    return this.#call('longestWait');
  }

  cancel(): void {
    this.#call('cancel').catch(() => {});
    const giveUp = (): void => this.#givenUp.abort(this.#uncaught ?? new Error('Stopped.'));
    setTimeout(giveUp, CANCEL_MS).unref();
  }

  async #call<T>(name: string, argument?: object): Promise<T> {
    const call = `import(${JSON.stringify(this.#server.script)}).then((driver) => driver.${name}(${JSON.stringify(argument)}))`;
    const result = (await unlessAborted(this.#page.evaluate(call), this.#crashed.signal)) as
      T | PageFailure;
    if (result && typeof result === 'object' && 'failure' in result)
      throw this.#errorOf(result.failure);
    return result;
  }

  /** Makes an error whose message ends with the stack's positions in the user's own files. */
  #errorOf({ code, message, stack = '' }: PageFailure['failure']): FramewellError {
    const positions = [...stack.matchAll(/(https?:\/\/\S+?):(\d+):(\d+)/g)].flatMap(
      ([, url, line, column]) =>
        url.endsWith(SCRIPT_NAME)
          ? (this.#script.sourcePositionOf(Number(line), Number(column)) ?? [])
          : `${this.#server.fileAt(url)}:${line}:${column}`,
    );
    return new FramewellError(code, [message, ...positions].join('\n    at '));
  }
}
