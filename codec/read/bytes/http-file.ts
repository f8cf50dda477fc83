import { unlessAborted } from '../../../core/abort.js';
import { FramewellError } from '../../../core/errors.js';
import { sleep } from '../../../core/sleep.js';
import { fileChanged } from './byte-source.js';
import { request, unreachable, type Reply, type RequestOptions } from './request.js';

export interface UrlLocation extends RequestOptions {
  url: string;
}

/** The first request's range, and its reply's headers, which identify the file's version. */
interface FirstReply {
  range?: string;
  headers: Headers;
}

const VERSION_RECHECKS = 6;
// Short enough that an unreachable server is reported within a second.
const RETRY_DELAYS_MS = [50, 150, 400];
/** After a failed read, the next waits this long. Otherwise a playing player would send a request at every draw. */
const COOLDOWN_MS = 250;
/** The error codes that an expired URL may cause. A refusal without CORS headers looks like a lost connection. */
const EXPIRED = ['refused', 'not-found', 'network'];

/** One version of a file on a server, whose address may expire. */
export class HttpFile {
  readonly #closed: AbortSignal;
  readonly #renew?: () => Promise<UrlLocation>;
  #location: UrlLocation;
  #renewing?: Promise<void>;
  #first?: FirstReply;
  #statesVersions = true;
  #cacheInUse = false;
  #failedAt = -Infinity;

  /** Aborting `closed` ends all requests. `renew` gives a new address for the same file. */
  constructor(location: UrlLocation, closed: AbortSignal, renew?: () => Promise<UrlLocation>) {
    this.#location = location;
    this.#closed = closed;
    this.#renew = renew;
  }

  /** Sends one request: for a `range` such as `0-99`, or for the whole file. */
  async request(range?: string, signal = this.#closed): Promise<Reply> {
    const reply = await this.#send(range, AbortSignal.any([this.#closed, signal]));
    const first = (this.#first ??= { range, headers: reply.headers });
    if (!this.#statesVersions || isSameVersion(first.headers, reply.headers)) return reply;
    try {
      if (!(await this.#stillServes(first))) throw fileChanged();
      this.#statesVersions = false;
      return reply;
    } catch (error) {
      reply.cancel();
      throw error;
    }
  }

  /** Runs `attempt`, with retries. */
  async retry<T>(attempt: () => Promise<T>, signal?: AbortSignal): Promise<T> {
    const cooldown = this.#failedAt + COOLDOWN_MS - performance.now();
    if (cooldown > 0) await unlessAborted(sleep(cooldown), signal);
    return this.#tryAll(attempt, signal).catch((error: unknown) => {
      if (error instanceof FramewellError) this.#failedAt = performance.now();
      throw error;
    });
  }

  /** Retries after any error but a FramewellError. If that fails too, renews the URL and tries once more. */
  async #tryAll<T>(attempt: () => Promise<T>, signal?: AbortSignal): Promise<T> {
    const delays = [...RETRY_DELAYS_MS];
    for (let mayRenew = this.#renew !== undefined; ;) {
      const used = this.#location;
      try {
        return await attempt();
      } catch (cause) {
        this.#closed.throwIfAborted();
        signal?.throwIfAborted();
        const isCoded = cause instanceof FramewellError;
        if (!isCoded && delays.length > 0) {
          await sleep(delays.shift()!);
          continue;
        }
        const error = isCoded ? cause : unreachable(used.url, cause);
        if (!mayRenew || !EXPIRED.includes(error.code)) throw error;
        mayRenew = false;
        if (used === this.#location) await this.#renewOnce();
      }
    }
  }

  /**
   * Chrome's HTTP cache makes requests for one URL wait for each other, so only one request at a time uses it
   * (https://github.com/developmentseed/deck.gl-raster/issues/342). The first request revalidates the cached copy,
   * which could otherwise differ from what the uncached requests get.
   */
  async #send(range: string | undefined, signal: AbortSignal): Promise<Reply> {
    if (this.#cacheInUse) return request(this.#location, { range, signal, cache: 'no-store' });
    this.#cacheInUse = true;
    const cache = this.#first ? undefined : 'no-cache';
    const reply = request(this.#location, { range, signal, cache });
    void Promise.allSettled([reply.then(({ ended }) => ended)]).then(
      () => (this.#cacheInUse = false),
    );
    return reply;
  }

  /**
   * Whether repeating the first request still gives the first version. Differing headers alone prove no change: Express
   * computes an ETag from each reply's bytes, and servers behind a load balancer may each have their own.
   */
  async #stillServes({ range, headers }: FirstReply): Promise<boolean> {
    for (let tries = 0; tries < VERSION_RECHECKS; tries++) {
      const again = await request(this.#location, {
        range,
        cache: 'no-store',
        signal: this.#closed,
      });
      again.cancel();
      if (isSameVersion(headers, again.headers)) return true;
    }
    return false;
  }

  /** Reads that fail together share one renewal. */
  #renewOnce(): Promise<void> {
    return (this.#renewing ??= this.#renew!()
      .then((location) => void (this.#location = location))
      .finally(() => (this.#renewing = undefined)));
  }
}

/** Across origins, the ETag is hidden unless the server exposes it. Last-Modified is always visible. */
function isSameVersion(a: Headers, b: Headers): boolean {
  const name = ['ETag', 'Last-Modified'].find((each) => a.has(each) && b.has(each));
  return !name || a.get(name) === b.get(name);
}
