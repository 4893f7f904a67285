/** Long lines are cut up, so that the other side's units go in tiles that stay in cache. */
import { forEachInLine, groupLines, type Lines } from '../../data/responses.js';

/** A tile has at least this many units, and leaves the average line this many responses. */
const TILE = { units: 4096, responses: 64 };

/** The lines of one tile, and then those of the next. */
export function inTiles(lines: Lines, otherUnits: number): Lines {
  const [{ count, labels }, { length }] = [lines, lines.others];
  const tiles = Math.floor(Math.min(otherUnits / TILE.units, length / count / TILE.responses));
  if (tiles < 2) return lines;
  const scan: Parameters<typeof groupLines>[3] = (visit) => {
    for (let line = 0; line < count; line++)
      forEachInLine(lines, line, (other, kind, number) => {
        visit(Math.floor((other * tiles) / otherUnits) * count + line, other, kind, number);
      });
  };
  // The collector would not know the size of shared memory, and so would be in no hurry to free it.
  return groupLines(tiles * count, labels, length, scan, (size) => new Uint32Array(size));
}
