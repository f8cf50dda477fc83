import type { Readable } from 'node:stream';
import type { DataStore, Locker } from '@tus/server';

/** A store's place for uploads that are not whole yet. */
export interface UploadStore {
  dataStore: DataStore;
  /** Keeps the requests for one upload apart, if more than one server can get them. */
  locker?: Locker;
  /** What stands before an upload's name in its id. */
  prefix: string;
  /** The names that start so. */
  list(start: string): Promise<string[]>;
  read(id: string): Promise<Readable>;
}
