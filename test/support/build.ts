// Tests start the real program, so they need a fresh bundle.
export async function setup() {
  await import('../../bin/build.js');
}
