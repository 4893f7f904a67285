/** What stands for a disk in a browser: files by their paths, for as long as the thread lives. */

/** A folder is there as long as a file is within it. */
export const disk = new Map<string, Blob>();

/** With no `.` and no empty part. */
export function joinPath(...parts: string[]): string {
  const names = parts.flatMap((part) => part.split('/'));
  return names.filter((name) => name !== '' && name !== '.').join('/');
}

export function fileAt(path: string): Blob | undefined {
  return disk.get(joinPath(path));
}

/** All that a folder holds at any depth, by the paths within it. */
export function filesIn(folder: string): [string, Blob][] {
  const start = `${joinPath(folder)}/`;
  return [...disk].flatMap(([path, file]): [string, Blob][] =>
    path.startsWith(start) ? [[path.slice(start.length), file]] : [],
  );
}

/** The file at a path, which is named `''`; or else those of the folder there. */
export function entriesAt(path: string): [string, Blob][] {
  const file = fileAt(path);
  return file ? [['', file]] : filesIn(path);
}

export function place(folder: string, files: Iterable<readonly [string, Blob]>): void {
  for (const [name, file] of files) disk.set(joinPath(folder, name), file);
}

/** Pieces may reuse their memory, or be shared, so each is copied as it comes. */
export function blobOf(pieces: Iterable<string | Uint8Array>): Blob {
  const parts = Array.from(pieces, (piece) => (typeof piece === 'string' ? piece : piece.slice()));
  return new Blob(parts);
}
