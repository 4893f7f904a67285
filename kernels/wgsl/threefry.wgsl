// Threefry-4x32-20 (Salmon, Moraes, Dror & Shaw 2011): four random words from a key and a counter.
// It needs no wide multiplication, which WGSL lacks, and its key is as long as a chain's.

fn rotateLeft(words: vec2u, by: vec2u) -> vec2u {
  return (words << by) | (words >> (32 - by));
}

// Two rounds. The second pairs the words the other way.
fn mixTwice(words: vec4u, rotations: vec4u) -> vec4u {
  var even = words.xz + words.yw;
  var odd = (rotateLeft(words.yw, rotations.xy) ^ even).yx;
  even += odd;
  odd = (rotateLeft(odd, rotations.zw) ^ even).yx;
  return vec4u(even.x, odd.x, even.y, odd.y);
}

fn oddRounds(words: vec4u) -> vec4u {
  return mixTwice(mixTwice(words, vec4u(10, 26, 11, 21)), vec4u(13, 27, 23, 5));
}

fn evenRounds(words: vec4u) -> vec4u {
  return mixTwice(mixTwice(words, vec4u(6, 20, 17, 11)), vec4u(25, 10, 18, 20));
}

fn threefry(key: vec4u, counter: vec4u) -> vec4u {
  let parity = 0x1bd11bdau ^ key.x ^ key.y ^ key.z ^ key.w;
  var words = counter + key;
  words = oddRounds(words) + vec4u(key.yzw, parity + 1);
  words = evenRounds(words) + vec4u(key.zw, parity, key.x + 2);
  words = oddRounds(words) + vec4u(key.w, parity, key.x, key.y + 3);
  words = evenRounds(words) + vec4u(parity, key.xy, key.z + 4);
  return oddRounds(words) + vec4u(key.xyz, key.w + 5);
}
