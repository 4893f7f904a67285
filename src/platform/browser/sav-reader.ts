/** The one part of sav-reader that needs nothing of Node.js. The build finds it past the package's exports. */
// @ts-expect-error -- TypeScript keeps to the exports.
export { SavReader } from 'sav-reader/dist/SavReader.js';
