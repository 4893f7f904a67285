// Finds each class the name that matches the pivot best, as src/engines/program/relabel.ts does.

alias ByClass = array<f32, CLASSES>;

// Ties must not be broken by the old names. So classes queue by their first members, or by lot.
fn placeInQueue(own: u32, firstMembers: ByClass, lots: ByClass) -> u32 {
  var place = 0u;
  for (var other = 0u; other < CLASSES; other++) {
    let winsLot = lots[other] < lots[own] || (lots[other] == lots[own] && other < own);
    let isTied = firstMembers[other] == firstMembers[own];
    place += u32(firstMembers[other] < firstMembers[own] || (isTied && winsLot));
  }
  return place;
}

// The Hungarian method, as in src/math/assignment.ts. A row is a class, and a column a name.
fn assignNames(overlaps: array<ByClass, CLASSES>, firstMembers: ByClass, lots: ByClass) -> ByClass {
  const SPARE = CLASSES;
  const NOBODY = CLASSES;
  var queue: array<u32, CLASSES>;
  var rowPrices: ByClass;
  var columnPrices: array<f32, CLASSES + 1>;
  var rowIn: array<u32, CLASSES + 1>;
  for (var own = 0u; own < CLASSES; own++) {
    queue[placeInQueue(own, firstMembers, lots)] = own;
    rowIn[own] = NOBODY;
  }

  for (var place = 0u; place < CLASSES; place++) {
    var slack: array<f32, CLASSES + 1>;
    var cameFrom: array<u32, CLASSES>;
    // The standard zeroes a `var` each time round a loop, but Dawn in webgpu 0.4.0 must be told to.
    var isReached = array<bool, CLASSES + 1>();
    var column = SPARE;
    rowIn[SPARE] = queue[place];
    while rowIn[column] != NOBODY {
      isReached[column] = true;
      let row = rowIn[column];
      var nearest = SPARE;
      for (var other = 0u; other < CLASSES; other++) {
        if isReached[other] {
          continue;
        }
        let cost = -overlaps[row][other] - rowPrices[row] - columnPrices[other];
        if column == SPARE || cost < slack[other] {
          slack[other] = cost;
          cameFrom[other] = column;
        }
        if nearest == SPARE || slack[other] < slack[nearest] {
          nearest = other;
        }
      }
      let least = slack[nearest];
      for (var other = 0u; other <= CLASSES; other++) {
        if isReached[other] {
          rowPrices[rowIn[other]] += least;
          columnPrices[other] -= least;
        } else {
          slack[other] -= least;
        }
      }
      column = nearest;
    }
    for (; column != SPARE; column = cameFrom[column]) {
      rowIn[column] = rowIn[cameFrom[column]];
    }
  }

  var names: ByClass;
  for (var name = 0u; name < CLASSES; name++) {
    names[rowIn[name]] = f32(name);
  }
  return names;
}
