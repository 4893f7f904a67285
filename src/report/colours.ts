/** Hues are Okabe and Ito's, which readers with any common colour blindness can tell apart. */

export const COLOURS = {
  main: '#0072b2',
  /** For what deserves a second look. */
  accent: '#d55e00',
  tint: '#8fc1e0',
  wash: '#d6e8f4',
  ink: '#1c2127',
  grey: '#7b848d',
  pale: '#e3e6e9',
} as const;

/** For labels, cultures and modes. */
export const SERIES = [
  COLOURS.main,
  '#e69f00',
  '#009e73',
  '#cc79a7',
  '#56b4e9',
  COLOURS.accent,
  '#f0e442',
  '#000000',
] as const;

/** Light to dark, so that it survives printing in grey. */
export const RAMP = ['#e4eff7', '#b5d5ea', '#74b0d6', '#2f85bc', '#0a5690', '#082f55'] as const;

/** Those past the last hue share a grey, so that no hue stands for two things. */
export function seriesColour(index: number): string {
  return SERIES.at(index) ?? COLOURS.grey;
}
