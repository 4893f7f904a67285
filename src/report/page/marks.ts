/** A panel's layers as Plot's marks. */
import * as Plot from '@observablehq/plot';
import type { Layer, Panel, Point, Span } from '../chart.js';

/** More points than this are drawn small, and let each other show through. */
const MANY = 150;
/** Of the data's span, on either side. */
const PADDING = 0.04;

const field =
  (index: number) =>
  (datum: Point | Span): string | number | undefined =>
    datum[index];
const POINT = { x: field(0), y: field(1) };
const SPAN = { x1: field(0), y1: field(1), x2: field(2), y2: field(3) };

export function markOf(layer: Layer): Plot.Markish {
  const { colour } = layer;
  switch (layer.mark) {
    case 'dot':
    case 'ring':
    case 'diamond': {
      const isCrowded = layer.points.length > MANY;
      return Plot.dot(layer.points, {
        ...POINT,
        ...(layer.mark === 'ring' ? { stroke: colour, strokeWidth: 1 } : { fill: colour }),
        ...(layer.mark === 'diamond' && { symbol: 'square', rotate: 45 }),
        r: (isCrowded ? 2 : 3.2) * (layer.mark === 'diamond' ? 1.2 : 1),
        opacity: isCrowded ? 0.6 : 1,
        title: field(2),
      });
    }
    case 'line':
      return Plot.line(layer.points, { ...POINT, stroke: colour, strokeWidth: layer.width ?? 1.5 });
    case 'band':
      return Plot.areaY(layer.points, { x: field(0), y1: field(1), y2: field(2), fill: colour });
    case 'segment': {
      const strokeWidth = layer.spans.length > MANY ? 1 : 2;
      return Plot.link(layer.spans, { ...SPAN, stroke: colour, strokeWidth });
    }
    case 'box':
      return Plot.rect(layer.spans, {
        ...SPAN,
        fill: colour,
        shapeRendering: 'crispEdges',
        title: field(4),
      });
    case 'rule': {
      const rule = layer.axis === 'x' ? Plot.ruleX : Plot.ruleY;
      return rule([layer.at], { stroke: colour, strokeDasharray: '3,3' });
    }
  }
}

/** What the layers span on one axis, with a little room. It is never a single point. */
export function extentOf({ layers }: Panel, axis: 'x' | 'y'): [number, number] {
  const values = layers.flatMap((layer) => valuesOf(layer, axis));
  const low = values.reduce((least, value) => Math.min(least, value), values.at(0) ?? 0);
  const high = values.reduce((most, value) => Math.max(most, value), low);
  const padding = PADDING * (high - low || Math.abs(high) || 1);
  return [low === 0 ? 0 : low - padding, high + padding];
}

function valuesOf(layer: Layer, axis: 'x' | 'y'): number[] {
  const isX = axis === 'x';
  if (layer.mark === 'rule') return layer.axis === axis ? [layer.at] : [];
  if (layer.mark === 'band') return layer.points.flatMap(([x, ...ys]) => (isX ? [x] : ys));
  if ('points' in layer) return layer.points.map(([x, y]) => (isX ? x : y));
  return layer.spans.flatMap(([x1, y1, x2, y2]) => (isX ? [x1, x2] : [y1, y2]));
}
