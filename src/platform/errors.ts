const QUOTED_OR_FLAG = /"(?:[^"\\]|\\.){0,500}"|(?<![^\s(])--(no-)?([a-z]+(?:-[a-z]+)*)/g;

/** Bad input or options. The message says what is wrong, where, and what to do about it. */
export class InputError extends Error {
  override readonly name: string = 'InputError';

  /** The message with the library's options for the command's flags. Users' text is in quotes. */
  messageForLibrary(): string {
    return this.message.replace(QUOTED_OR_FLAG, (whole, no?: string, flag?: string) => {
      const option = flag?.replace(/-(.)/g, (_, letter: string) => letter.toUpperCase());
      return option === undefined ? whole : `\`${option}${no ? ': false' : ''}\``;
    });
  }
}

/** The engine that was asked for cannot run here. */
export class EngineUnavailableError extends InputError {
  override readonly name = 'EngineUnavailableError';

  constructor(
    readonly engine: string,
    readonly reason: string,
    readonly remedy: string,
  ) {
    super(`The ${engine} engine cannot run: ${reason}. ${remedy}`);
  }
}

/** A device failed in the middle of a run: it was lost, or ran out of memory. */
export class DeviceError extends Error {
  override readonly name = 'DeviceError';
}

/** Bytes that are not what their format says. */
export class DamagedError extends Error {}

/** Something that the user should know, which does not stop the run. */
export interface Warning {
  /** Stable, in kebab-case, for programs to match on. */
  readonly code: string;
  readonly message: string;
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
