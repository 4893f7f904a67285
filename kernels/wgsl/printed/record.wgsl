// Copies one scalar of a draw to where a `DrawBlock` has it. Four chains' categories make a word.

@group(1) @binding(1) var<storage, read_write> batch: array<u32>;

fn run(scalar: u32) {
  let row = input(DRAW) + scalar;
  let place = (scalar * cohort.draws + cohort.draw) * cohort.width + chain;
  if scalar < input(REALS) {
    batch[place] = loadWord(row);
  } else if chain % 4 == 0 {
    var word = 0u;
    for (var lane = 0u; lane < 4; lane++) {
      word |= u32(round(bitcast<f32>(values[row * cohort.width + chain + lane]))) << (8 * lane);
    }
    let first = input(REALS) * cohort.draws * cohort.width;
    batch[first + (place - first) / 4] = word;
  }
}
