/** Hues are Okabe and Ito's, which readers with any common colour blindness can tell apart. */

const DARK = new Map<string, string>();

/** A chart names a colour as it is on paper. */
function themed(light: string, dark: string): string {
  DARK.set(light, dark);
  return light;
}

/** What takes a colour's place on a dark page. */
export function inTheDark(colour: string): string {
  return DARK.get(colour) ?? colour;
}

export const COLOURS = {
  main: themed('#0072b2', '#3d9fdb'),
  /** For what deserves a second look. */
  accent: themed('#d55e00', '#f5803a'),
  tint: themed('#8fc1e0', '#37698a'),
  wash: themed('#d6e8f4', '#27435a'),
  ink: themed('#1c2127', '#e2e6ea'),
  grey: themed('#7b848d', '#929ba4'),
  silver: themed('#aab1b8', '#6c757f'),
  pale: themed('#e3e6e9', '#343b44'),
  stripe: themed('#f6f7f9', '#1c2127'),
} as const;

/** For labels, cultures and modes. */
export const SERIES = [
  COLOURS.main,
  '#e69f00',
  '#009e73',
  '#cc79a7',
  themed('#56b4e9', '#b3e0fa'),
  COLOURS.accent,
  '#f0e442',
  themed('#000000', '#ffffff'),
] as const;

/** Faint to strong, so that it survives printing in grey. */
export const RAMP = [
  themed('#e4eff7', '#1f3040'),
  themed('#b5d5ea', '#274f6e'),
  themed('#74b0d6', '#2f729f'),
  themed('#2f85bc', '#4f9bcb'),
  themed('#0a5690', '#8fc4e6'),
  themed('#082f55', '#dcedf9'),
] as const;

/** Those past the last hue share a grey, so that no hue stands for two things. */
export function seriesColour(index: number): string {
  return SERIES.at(index) ?? COLOURS.grey;
}
