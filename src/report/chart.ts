/** What the page draws: marks and axes, and nothing of any model. Texts are whole, and the page fits them. */

/** Panels stand side by side as far as the width allows, and make one SVG with their legend. */
export interface Chart {
  readonly panels: readonly Panel[];
  readonly legend?: readonly LegendEntry[];
  /** The most panels to a line. Default: 2. */
  readonly columns?: number;
  /** In pixels, for a chart that would be the worse for filling the page. */
  readonly mostWidth?: number;
}

export interface Panel {
  readonly title?: string;
  readonly x: Axis;
  readonly y: Axis;
  /** Of the area inside the axes, in pixels. Named rows set their own. */
  readonly height?: number;
  /** The last is on top. */
  readonly layers: readonly Layer[];
}

export interface Axis {
  readonly label?: string;
  /** Default: what the layers span. */
  readonly domain?: readonly [number, number];
  /** Of the positions 0, 1, 2…, which run downwards on y. They take the place of `domain`. */
  readonly names?: readonly string[];
  readonly ticks?: 'whole' | 'none';
}

export interface Style {
  readonly mark: 'dot' | 'ring' | 'diamond' | 'line' | 'area';
  readonly colour: string;
}

export interface LegendEntry extends Style {
  readonly label: string;
}

export type Point = readonly [x: number, y: number, tooltip?: string];
export type Span = readonly [x1: number, y1: number, x2: number, y2: number, tooltip?: string];

export type Layer = { readonly colour: string } & (
  | { readonly mark: 'dot' | 'ring' | 'diamond'; readonly points: readonly Point[] }
  | { readonly mark: 'line'; readonly points: readonly Point[]; readonly width?: number }
  | { readonly mark: 'band'; readonly points: readonly (readonly [number, number, number])[] }
  | { readonly mark: 'segment' | 'box'; readonly spans: readonly Span[] }
  | { readonly mark: 'rule'; readonly axis: 'x' | 'y'; readonly at: number }
);
