import type { Readable } from 'node:stream';
import type { DataStore, Locker } from '@tus/server';

/** Where a store keeps its resumable uploads. */
export interface UploadStore {
  dataStore: DataStore;
  /** Serialises the requests for one upload. It is needed where more than one server can get them. */
  locker?: Locker;
  /** An upload's id is this prefix followed by its name. */
  prefix: string;
  /** Lists the names of the uploads that begin with `start`. */
  list(start: string): Promise<string[]>;
  read(id: string): Promise<Readable>;
}
