/** Random numbers for replicates: a function of the draw and the response, so any thread can make them. */

/** MurmurHash3's finaliser: each bit of the word changes each bit of the result half the time. */
function scramble(word: u32): u32 {
  const once = (word ^ (word >>> 16)) * 0x85ebca6b;
  const twice = (once ^ (once >>> 13)) * 0xc2b2ae35;
  return twice ^ (twice >>> 16);
}

/** Strictly between 0 and 1. A draw has two keys. */
export function uniformAt(firstKey: u32, secondKey: u32, response: i32): f64 {
  const word = <i32>scramble(scramble(<u32>response + firstKey) ^ secondKey);
  return (<f64>word + 0.5) * (1.0 / 4294967296.0) + 0.5;
}
