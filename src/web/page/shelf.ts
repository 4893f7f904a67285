/** Finished fits, kept in the browser's own database so that a reload loses none. */
import type { Outcome } from '../contract.js';

export interface Kept extends Outcome {
  /** It orders them by time. */
  readonly id: number;
}

/** Pages under other paths of the same host have their own. */
const DATABASE = `condorcet ${new URL('.', location.href).pathname}`;
const STORE = 'outcomes';

export function keptOutcomes(): Promise<Kept[]> {
  return transact('readonly', (store) => store.getAll() as IDBRequest<Kept[]>);
}

export async function keep(outcome: Kept): Promise<void> {
  // A file on the user's disk may be changed or moved, so its bytes are kept, and not a pointer to it.
  const copy = async (file: File): Promise<File> => new File([await file.arrayBuffer()], file.name);
  const { study } = outcome;
  const [responses, attachments] = await Promise.all(
    [study?.responses, study?.attachments].map((files = []) => Promise.all(files.map(copy))),
  );
  await transact('readwrite', (store) =>
    store.put({ ...outcome, study: study && { ...study, responses, attachments } }),
  );
}

export async function forget(id?: number): Promise<void> {
  await transact('readwrite', (store) => (id === undefined ? store.clear() : store.delete(id)));
}

function transact<Value>(
  mode: IDBTransactionMode,
  ask: (store: IDBObjectStore) => IDBRequest<Value>,
): Promise<Value> {
  return new Promise((resolve, reject) => {
    const fail = ({ target }: Event): void => {
      reject((target as IDBRequest | IDBTransaction).error ?? new Error('The browser refused.'));
    };
    const opening = indexedDB.open(DATABASE);
    opening.onupgradeneeded = () => opening.result.createObjectStore(STORE, { keyPath: 'id' });
    opening.onerror = fail;
    opening.onsuccess = () => {
      const transaction = opening.result.transaction(STORE, mode);
      const request = ask(transaction.objectStore(STORE));
      transaction.oncomplete = () => {
        resolve(request.result);
      };
      transaction.onabort = fail;
      opening.result.close();
    };
  });
}
