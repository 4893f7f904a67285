// Inlines every small function without a loop. V8 does not inline WebAssembly calls, and the
// `@inline` decorator on a function is not TypeScript that the linter and formatter can read.
import binaryen from 'assemblyscript/binaryen';

const LARGEST_INLINED_SIZE = 400;

export default class InlineTransform {
  afterCompile(module) {
    binaryen.setOptimizeLevel(3);
    binaryen.setShrinkLevel(0);
    binaryen.setFlexibleInlineMaxSize(LARGEST_INLINED_SIZE);
    module.runPasses(['inlining-optimizing', 'inlining-optimizing']);
  }
}
