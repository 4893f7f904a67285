// Adds a field to a block's sums. They are integers, so no cut into blocks changes them.

fn run(unit: u32) {
  let row = input(SUMS) + unit;
  storeWord(row, loadWord(row) + u32(round(load(input(SOURCE) + unit) * f32(input(SCALE)))));
}
