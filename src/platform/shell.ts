/** Words for a command that we tell the user to run, in a POSIX shell. */

export function shellWord(word: string): string {
  return /^\w[\w./:@+,=-]*$|^[./-][\w./:@+,-]*$/.test(word)
    ? word
    : `'${word.replaceAll("'", String.raw`'\''`)}'`;
}

/** It cannot be taken for a flag. A lone `-` stays standard input. */
export function shellPath(path: string): string {
  return shellWord(/^-./.test(path) ? `./${path}` : path);
}
