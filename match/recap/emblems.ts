/** Each seat has a shape as well as a colour, so that nothing depends on telling colours apart. */
const EMBLEMS = [
  'M-9 0A9 9 0 1 0 9 0A9 9 0 1 0 -9 0Z',
  'M-8 -8H8V8H-8Z',
  'M0 -12L11.5 8H-11.5Z',
  'M0 -11L11 0L0 11L-11 0Z',
  'M0 12L11.5 -8H-11.5Z',
  'M-5 -10H5V-5H10V5H5V10H-5V5H-10V-5H-5Z',
];

/** SVG path data, about 20 units across and centred on the origin. */
export const emblemPath = (seat: number): string => EMBLEMS[seat] ?? 'M0 0';
